"""A whole lesson as a web page and as slides. The page is tried in a real browser, where there is one."""

import os
import re
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from sgdviz.export.formats import ExportError, export_lesson
from sgdviz.export.media.films import pixels_of
from sgdviz.export.media.web import page
from sgdviz.export.media.web.cards import OffscreenCards
from sgdviz.export.media.web.frames import Allowance
from sgdviz.export.media.web.outline import parts_of
from sgdviz.generators import finish
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.lesson_file import built_in_lesson, built_in_names
from sgdviz.lessons.presses import presses_of
from sgdviz.lessons.scene import Scene
from tests.export.browser import PROGRAM, browser, picture_of
from tests.export.scenes import TABLE
from tests.race.races import run_race

MARKUP = "</script><img src=x onerror=alert(1)> \"&amp;' {0} <!--"
FIRST = Scene(
    title="One", question="Who wins?", takeaway="Nobody wins.", steps=8, view="fit", notes="Pause here"
)
FURTHER = [
    {"when": "after-takeaway", "act": "ask", "text": "And the memory?", "headline": "memory"},
    {"when": "after-takeaway", "text": "It grows with the batch."},
]
SECOND = Scene(title=MARKUP, question=MARKUP, takeaway="Ω" + MARKUP, table=TABLE, steps=3, press=FURTHER)
LESSON = Lesson((FIRST, SECOND), MARKUP)
PLAY, SLIDER = "#scene-1 button", "#scene-1 input"


def handed_out(lesson, target, **options):
    finish(export_lesson(lesson, target, **options))
    return target


@pytest.fixture(scope="module")
def written(qapp, tmp_path_factory):
    return handed_out(LESSON, tmp_path_factory.mktemp("page") / "lesson.html")


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    if not PROGRAM:
        pytest.skip("needs Chromium")
    with browser(tmp_path_factory.mktemp("profile")) as running:
        yield running


@pytest.fixture
def tab(chromium, written):
    chromium.open(written)
    yield chromium
    assert chromium.complaints == []


def shown_pixels(tab):
    tab.value("Player.latest.film.then(() => true)")
    urls = tab.value("[...document.querySelectorAll('#scene-1 canvas')].map(each => each.toDataURL())")
    return np.concatenate([np.array(picture_of(url)) for url in urls]).astype(int)


def drawn_pixels(position):
    with closing(OffscreenCards(run_race(FIRST), None, "light")) as cards:
        finish(cards.move_to(position, playing=position < 8))
        pixels = pixels_of(cards)
    return np.stack([pixels >> 16, pixels >> 8, pixels], axis=-1).astype(np.uint8).astype(int)


def test_scrubbing_either_way_shows_what_the_app_draws(tab):
    drawn = {position: drawn_pixels(position) for position in (6, 7, 8)}
    tab.of(SLIDER, "focus()")
    for key, position in (("End", 8), ("ArrowLeft", 7), ("ArrowLeft", 6), ("ArrowRight", 7)):
        tab.key(key)
        shown = shown_pixels(tab)
        wrong = {each: (abs(shown - pixels).max(axis=-1) > 60).sum() for each, pixels in drawn.items()}
        assert wrong.pop(position) < min(wrong.values()) / 2
        spoken = tab.of(SLIDER, "getAttribute('aria-valuetext')")
        assert f"Updates: {position} of 8. Records read: Gradient descent, {position},000." in spoken
    tab.key("Home")
    posters = tab.value("[...document.querySelector('.cards').querySelectorAll('img')].map(each => each.src)")
    assert np.array_equal(shown_pixels(tab), np.concatenate([np.array(picture_of(each)) for each in posters]))


def test_the_keyboard_plays_pauses_and_opens_the_answer(tab):
    assert "Nobody wins." not in tab.of("body", "innerText")
    for key in ("Tab", "Enter", "Tab", "Enter"):
        tab.key(key)
    assert tab.of(PLAY, "textContent") == "Pause"
    tab.wait_for(f"document.querySelector('{SLIDER}').value > 0")
    tab.key("Enter")
    assert tab.of(PLAY, "textContent") == "Play"
    assert tab.of("[role=status]", "textContent").startswith(f"Updates: {tab.of(SLIDER, 'value')} of 8")
    for key in ("Tab", "Tab", "Enter"):
        tab.key(key)
    tab.wait_for(f"document.querySelector('{PLAY}').textContent == 'Replay'")
    assert "Nobody wins." in tab.of("body", "innerText")


def test_a_further_question_has_an_answer_of_its_own(tab):
    texts = ("Ω", "And the memory?", "It grows")
    seen = [[text in tab.of("body", "innerText") for text in texts]]
    for summary in ("#scene-2 .answer > summary", "#scene-2 .answer .answer > summary"):
        tab.click(summary)
        seen.append([text in tab.of("body", "innerText") for text in texts])
    assert seen == [[False] * 3, [True, True, False], [True] * 3]


def test_users_text_stays_text(tab):
    selectors = ("title", "h1", "nav li + li a", "#scene-2 .question")
    assert [tab.of(each, "textContent") for each in selectors] == [MARKUP] * 4
    assert tab.of("#scene-2 .takeaway", "textContent") == "Ω" + MARKUP
    assert tab.of("#scene-2 input", "ariaLabel") == f"Timeline: {MARKUP}"


def test_a_screen_reader_finds_a_name_on_every_control_and_picture(tab):
    nodes = [each for each in tab.call("Accessibility.getFullAXTree")["nodes"] if not each["ignored"]]
    roles = {"button", "slider", "image", "link", "DisclosureTriangle"}
    found = [
        (each["role"]["value"], each["name"]["value"]) for each in nodes if each["role"]["value"] in roles
    ]
    assert ({role for role, _ in found}, all(name for _, name in found)) == (roles, True)


@pytest.mark.parametrize(("size", "stacked"), [((360, 740), True), ((1280, 800), False)])
def test_the_cards_are_stacked_on_a_phone_and_nothing_is_wider_than_it(chromium, written, size, stacked):
    chromium.open(written, size, phone=stacked)
    plot, rest = (
        chromium.of(f".cards > :nth-child({at})", "getBoundingClientRect().toJSON()") for at in (1, 2)
    )
    assert (rest["top"] >= plot["bottom"] - 1, rest["left"] >= plot["right"]) == (stacked, not stacked)
    assert chromium.of("html", "scrollWidth") <= size[0]
    assert plot["width"] > 340


def test_without_scripts_the_start_the_end_and_the_answer_are_there(chromium, written):
    chromium.open(written, scripts=False)
    assert not chromium.of(PLAY, "checkVisibility()")
    for summary in (".end > summary", ".answer > summary"):
        chromium.click(summary)
    assert chromium.of(".end img", "checkVisibility()")
    assert chromium.of(".end img", "src") != chromium.of("img", "src")
    assert "Nobody wins." in chromium.of("body", "innerText")


@pytest.mark.parametrize("name", built_in_names())
def test_every_text_and_race_of_a_lesson_is_on_the_page_and_no_takeaway_is_in_the_open(name):
    for scene in built_in_lesson(name).scenes:
        presses = presses_of(scene)
        parts = parts_of(presses)
        assert {press.text for press in presses} <= {"", *(part.text for part in parts)}
        shown = [part.shows for part in parts]
        assert all(press in shown for press in presses if press.act in ("play", "step"))
        assert all(press.scene in [each.scene for each in shown if each] for press in presses)
        in_the_open = [part.text for part in parts][: [part.behind_click for part in parts].index(True)]
        assert (scene.question in in_the_open, scene.takeaway in in_the_open) == (True, False)


def test_the_frames_are_the_same_whatever_the_words_and_notes(qapp, tmp_path):
    words = {"takeaway": "Another.", "notes": "Private"}
    pages = [
        handed_out(Lesson((scene,)), tmp_path / "a.html").read_text(encoding="utf-8")
        for scene in (FIRST.changed(steps=2), FIRST.changed(steps=2, **words))
    ]
    assert pages[0].replace("Nobody wins.", "Another.") == pages[1]


@pytest.mark.parametrize("allowance", [Allowance(1, 1e9), Allowance(1e9, 1e-9)])
def test_a_large_or_slow_film_shows_fewer_frames_and_says_so(qapp, tmp_path, monkeypatch, allowance):
    monkeypatch.setattr(page, "_ONE_FILM", allowance)
    (notice,) = finish(export_lesson(Lesson((Scene(),)), tmp_path / "a.html"))
    frames = re.search(r'"words":\[(.*?)\]', (tmp_path / "a.html").read_text(encoding="utf-8"))[1]
    updates = list(map(int, re.findall(r"Updates: (\d+)", frames)))
    assert (updates, "scene 1" in notice) == ([0, 25, 50, 75, 100], True)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
def test_slides_have_a_question_and_an_answer_page_as_text_and_vectors(qapp, tmp_path):
    slides = handed_out(LESSON, tmp_path / "lesson.pdf")
    text = subprocess.run(["pdftotext", slides, "-"], capture_output=True, encoding="utf-8").stdout
    pages = text.split("\f")[:-1]
    texts = (
        "Who wins?",
        "Nobody wins.",
        "onerror=alert(1)",
        "Ω",
        "And the memory?",
        "It grows with the batch.",
    )
    assert [each in page for each, page in zip(texts, pages, strict=True)] == [True] * 6
    assert ["Nobody" in pages[0], "8,000" in pages[0], "8,000" in pages[1]] == [False, False, True]
    assert "Pause here" not in text
    assert b"/Image" not in slides.read_bytes().replace(b"/ImageB", b"").replace(b"/ImageC", b"")


@pytest.mark.parametrize("suffix", [".html", ".pdf"])
def test_only_an_earlier_handout_is_replaced_and_a_stopped_export_keeps_it(qapp, tmp_path, suffix):
    lesson, target = Lesson((Scene(steps=2),) * 2), tmp_path / f"week{suffix}"
    target.write_text("%PDF of my own")
    with pytest.raises(ExportError, match="did not export"):
        handed_out(lesson, target)
    old = handed_out(lesson, target, force=True).read_bytes()
    with closing(export_lesson(lesson, target, theme="dark")) as work:
        next(share for share in work if share > 0.4)
    assert (os.listdir(tmp_path), target.read_bytes()) == ([target.name], old)
    shares = list(export_lesson(lesson, target, theme="dark"))
    assert (shares, shares[-1], target.read_bytes() != old) == (sorted(shares), 1, True)


@pytest.mark.parametrize("suffix", [".html", ".pdf"])
@pytest.mark.parametrize(
    ("scenes", "cause"),
    [
        ((Scene(), Scene(table=Path("gone.csv"))), "scene 2: gone.csv"),
        ((Scene(), Scene(model="wave", records=500_000, steps=1_000_000)), "would take about"),
        ((Scene(),) * 151, "302 presses"),
    ],
)
def test_a_lesson_that_cannot_be_handed_out_is_refused_before_any_drawing(tmp_path, suffix, scenes, cause):
    with pytest.raises(ExportError, match=cause):
        next(share for share in export_lesson(Lesson(scenes), tmp_path / f"a{suffix}") if share > 0)
    assert not os.listdir(tmp_path)
