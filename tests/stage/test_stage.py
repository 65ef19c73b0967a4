import math
from dataclasses import replace
from itertools import combinations

import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFontMetricsF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from sgdviz.core.segments import Change, Segments
from sgdviz.drawing.axes import ticks, x_ticks
from sgdviz.drawing.frame import Axis, Frame
from sgdviz.drawing.text import text_width, wrapped
from sgdviz.drawing.theme import THEMES
from sgdviz.lessons.scene import Scene
from sgdviz.race.headlines import memory, method_words
from sgdviz.race.moment import Moment
from sgdviz.race.standings import Standing
from sgdviz.stage.counter_cells import RECORDS_WORDS, Texts, largest_fitting
from tests.race.races import run_race
from tests.stage.pixels import coloured, pixels, staged


def contrast(one, other):
    """As WCAG 2 defines it."""

    def luminance(colour):
        linear = [
            c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(colour).getRgbF()[:3]
        ]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    low, high = sorted(map(luminance, (one, other)))
    return (high + 0.05) / (low + 0.05)


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_text_and_lines_stand_out(theme):
    for ink in (theme.text, theme.muted, theme.accent, theme.warning, *theme.runs):
        assert min(contrast(ink, theme.card), contrast(ink, theme.page)) >= 4.5, ink
    for ground in (theme.valley, theme.summit):
        assert contrast(theme.muted, ground) >= 4.5
        assert min(contrast(ink, ground) for ink in (theme.ring, theme.accent, *theme.runs)) >= 3
    assert contrast(theme.axis, theme.card) >= 3


SIZES = [(1024, 768), (1280, 720), (1920, 1080), (3840, 2160)]
LAYOUTS = [{}, {"view": "cost"}, {"enlarged": True}, {"full_landscape": True}]


def labels(stage):
    return {each.accessibleName(): each for each in stage.findChildren(QLabel) if each.isVisible()}


def said(stage, caption):
    return [each.text() for name, each in labels(stage).items() if name.startswith(f"{caption}: ")]


def shown_parts(stage):
    parts = {name: getattr(stage, name) for name in ("header", "landscape", "counters", "details", "view")}
    return {name: part.geometry() for name, part in parts.items() if part and part.isVisible()}


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("runs", [1, 3, 6])
@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
def test_the_parts_fit_without_overlap(qtbot, size, runs, layout):
    scene = Scene(batch_size=["all", 1, 2, 3, 4, 5][:runs], steps=3, figures=True, question="Why? " * 99)
    stage = staged(qtbot, scene.changed(**layout), size=size)
    parts = shown_parts(stage).values()
    assert all(stage.rect().contains(part) for part in parts)
    assert not any(one.intersects(other) for one, other in combinations(parts, 2))
    assert len(said(stage, "Records read")) == runs


@pytest.mark.parametrize(
    ("settings", "parts"),
    [
        ({}, {"landscape"}),
        ({"figures": True}, {"landscape", "details"}),
        ({"view": "cost"}, {"landscape", "view"}),
        ({"stepwise": True}, {"landscape", "view"}),
        ({"stepwise": True, "view": "none"}, {"landscape"}),
        ({"enlarged": True}, {"view"}),
        ({"view": "cost", "full_landscape": True}, {"landscape"}),
    ],
)
def test_only_what_the_scene_asks_for_joins_the_heading_and_the_counter(qtbot, settings, parts):
    stage = staged(qtbot, Scene(**settings))
    assert set(shown_parts(stage)) == {"header", "counters", *parts}
    assert said(stage, "Records read") == ["100,000", "5,000", "100"]
    assert stage.landscape.camera.close_up is None
    assert (stage.landscape.width() > 1800) == ("full_landscape" in settings) or "enlarged" in settings


@pytest.mark.parametrize(
    ("settings", "caption", "numbers"),
    [
        ({"headline": "updates", "budget": 1000}, "Updates", ["1", "20", "1,000"]),
        ({"headline": "cost"}, "Cost", ["0.129", "0.129", "0.132"]),
        ({"headline": "path"}, "Path length", ["5.16", "5.69", "10.4"]),
        ({"headline": "memory"}, "Memory", ["16 kB", "800 B", "16 B"]),
        ({"headline": "memory", "record_bytes": 4 * 10**9}, "Memory", ["4 TB", "200 GB", "4 GB"]),
        ({"headline": "lr", "lr": (0.1, 0.125, 0.002)}, "Learning rate η", ["0.1", "0.125", "0.002"]),
    ],
)
def test_the_scene_chooses_the_large_number(qtbot, settings, caption, numbers):
    stage = staged(qtbot, Scene(**settings))
    assert said(stage, caption) == numbers
    assert said(stage, "Records read") == [f"{each.records_read:,}" for each in stage.moment.standings]
    large, small = (labels(stage)[f"{each}: SGD"].font().pixelSize() for each in (caption, "Records read"))
    assert large > 3 * small >= 3 * 22


def test_under_a_schedule_the_learning_rate_in_use_is_shown(qtbot):
    scene = Scene(batch_size=(50, 1), lr=0.2, schedule=("constant", "cosine"))
    for update in (0, 51, 100):
        lr = 0.1 * (1 + math.cos(math.pi * max(update - 1, 0) / 100))
        constant, falling = staged(qtbot, scene, update).counters.words
        assert constant == "batch 50"
        assert float(falling.removeprefix("batch 1, η\xa0now\xa0")) == pytest.approx(lr, rel=0.03)


def test_after_a_change_the_batch_and_learning_rate_in_use_are_shown(qapp):
    plan = run_race(Scene(batch_size=1, headline="memory")).plan
    segments = Segments.of(1000, plan.runs[0].method, 100, [Change(20, 0.02, 10)])
    run = replace(plan.runs[0], segments=segments)
    before, after = (Standing(plan, run, update, plan.start, 0, None) for update in (20, 21))
    assert [method_words(each) for each in (before, after)] == ["batch 1, η\xa00.1", "batch 10, η\xa00.02"]
    assert memory(after) == 160


LONG_NAMES = [
    f"Mini-batch, batch 1,000,000, η 0.0123457, μ 0.999999, in order, cosine ({k})" for k in range(6)
]


@pytest.mark.parametrize("names", [["Gradient descent"] * 6, LONG_NAMES], ids=["usual", "long"])
@pytest.mark.parametrize("room", [(530, 700), (675, 300), (1420, 190)])
@pytest.mark.parametrize("runs", [1, 3, 6])
@pytest.mark.parametrize("records", ["", f"{10**14:,}"])
def test_no_name_or_count_is_cut_short_or_covered(qapp, names, room, runs, records):
    texts = tuple(
        Texts(name, f"{10**14:,}", "batch 1,000,000, η\xa00.00025", records) for name in names[:runs]
    )
    arrangement = largest_fitting(texts, *room, (1, 2, 3))
    size = arrangement.type
    for each, cell in zip(texts, arrangement.cells(texts, QRectF(0, 0, *room)), strict=True):
        lines = wrapped(each.name, cell.name.width(), size.name, bold=True)
        assert " ".join(lines) == each.name
        assert len(lines) * size.name <= cell.name.height()
        assert text_width(each.number, size.number, True, True) <= cell.number.width()
        parts = [part.adjusted(0.1, 0.1, -0.1, -0.1) for part in (cell.name, cell.number, cell.words)]
        parts += [cell.records.adjusted(0, 0.1, text_width(RECORDS_WORDS, size.small), -0.1)] * bool(records)
        assert all(cell.box.contains(part) for part in parts)
        assert not any(one.intersects(other) for one, other in combinations(parts, 2))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("settings", [{"records": 1_000_000}, {"headline": "cost", "lr": 5}], ids=str)
def test_every_number_fits_its_label(qtbot, size, settings):
    stage = staged(qtbot, Scene(view="cost", **settings), size=size)
    for label in labels(stage).values():
        assert QFontMetricsF(label.font()).horizontalAdvance(label.text()) <= label.width()


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
def test_repainting_only_what_changed_leaves_the_right_scoreboard(qtbot, layout):
    stage = staged(qtbot, Scene(budget=3000, schedule="cosine", headline="cost", **layout), 0, (1024, 768))
    assert QTest.qWaitForWindowExposed(stage)
    for position in (0, 1, 120, 1500, 2600):
        stage.display(Moment(stage.moment.race, position))
        QApplication.processEvents()
    shown = stage.screen().grabWindow(stage.winId()).copy(stage.counters.geometry()).toImage()
    assert abs(pixels(shown) - pixels(stage.counters)).max() <= 2


def test_the_scoreboard_keeps_the_answers_back_while_the_class_is_asked(qtbot):
    stage = staged(qtbot, Scene(batch_size="all", lr=(0.85, 0.95), headline="memory"), 0)
    assert coloured(pixels(stage.counters), stage.theme.warning).any()
    stage.display(Moment(stage.moment.race, 0, asking=True))
    assert not coloured(pixels(stage.counters), stage.theme.warning).any()
    assert said(stage, "Memory") == ["?", "?"]


@pytest.mark.parametrize("scene", [Scene(lr=(1.5, 0.95, 0.9)), Scene(batch_size=1, steps=1_000_000)])
def test_long_figures_keep_apart(qtbot, scene):
    stage = staged(qtbot, scene.changed(figures=True), size=(1024, 768))
    details = stage.details
    ends = details.column_ends()
    for cells in details.rows:
        starts = [end - text_width(cell, steady=True) for end, cell in zip(ends, cells, strict=True)]
        assert min(start - end for start, end in zip(starts[1:], ends, strict=False)) >= 10


def test_a_narrow_log_axis_is_labelled_to_its_end(qapp):
    frame = Frame(QRectF(0, 0, 385, 300), Axis(0.7, 1e6, log=True), Axis(0, 1))
    assert [tick.text for tick in x_ticks(frame)] == ["1", "1,000", "1,000,000"]


def test_digits_do_not_jitter(qapp):
    assert text_width("1,111", 52, True, True) == text_width("8,008", 52, True, True)
    assert text_width("1,111", 52, True) < text_width("8,008", 52, True)


@pytest.mark.parametrize(
    ("axis", "texts"),
    [
        (Axis(-1.5, 4.2), ["−1", "0", "1", "2", "3", "4"]),
        (Axis(2.99995, 3.00025), ["3.00000", "3.00005", "3.00010", "3.00015", "3.00020"]),
        (Axis(-1e-6, 4.5e-5), ["0", "1e−5", "2e−5", "3e−5", "4e−5"]),
        (Axis(0.05, 2000, log=True), ["0.1", "1", "10", "100", "1,000"]),
    ],
)
def test_ticks_are_round_and_distinct(axis, texts):
    found = [tick.text for tick in ticks(axis, 7)]
    assert set(texts) <= set(found)
    assert len(found) == len(set(found)) <= 7


def test_a_long_number_does_not_shrink_the_words_where_there_is_room(qapp):
    def small_type(number):
        texts = (Texts("SGD", number, "batch 1", "100,000,000"),) * 3
        return largest_fitting(texts, 530, 960, (1,)).type.small

    assert small_type("100,000,000") >= small_type("100") - 2
