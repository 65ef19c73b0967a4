import re
import signal
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from sgdviz.drawing.theme import THEMES
from sgdviz.lessons.scene import Scene
from sgdviz.lessons.view_types import VIEWS
from sgdviz.tables.columns import Columns
from tests.export.scenes import HOSTILE, TABLE, exported
from tests.stage.pixels import coloured, pixels, staged

pytestmark = pytest.mark.usefixtures("qapp")
SVG = "{http://www.w3.org/2000/svg}"
GREEN = THEMES["light"].runs[2]


def picture(folder, scene, **options):
    return pixels(QImage(str(exported(scene, folder / "picture.png", **options))))


def texts(path):
    return [each.text for each in ElementTree.parse(path).iter(f"{SVG}text")]


def differing(one, other):
    return (np.abs(one - other).max(axis=-1) > 40).mean()


@pytest.mark.parametrize("view", VIEWS)
def test_a_png_is_the_stage_as_the_window_draws_it(qtbot, tmp_path, view):
    scene = Scene(view=view, steps=30, at=20)
    on_screen = pixels(staged(qtbot, scene, 20, size=(1280, 720), theme="dark"))
    # The runs' names dodge the fan of arrows differently when it arrives after them.
    allowed = 0.006 if view == "noise" else 0.001
    assert differing(picture(tmp_path, scene, size=(1280, 720), theme="dark"), on_screen) < allowed


def test_lines_and_text_grow_with_the_size(tmp_path):
    small, large = picture(tmp_path, Scene()), picture(tmp_path, Scene(), size=(3840, 2160))
    assert (small.shape, large.shape) == ((1080, 1920, 3), (2160, 3840, 3))
    assert 3.5 < coloured(large, GREEN, 60).sum() / coloured(small, GREEN, 60).sum() < 4.6


@pytest.mark.parametrize("size", [(200, 200), (8000, 200), (200, 8000)])
@pytest.mark.parametrize("part", ["stage", "landscape", "view"])
def test_the_most_awkward_sizes_still_show_the_runs(tmp_path, size, part):
    drawn = picture(tmp_path, Scene(), size=size, part=part)
    assert drawn.shape[1::-1] == size
    assert coloured(drawn, GREEN, 90).any()


def test_one_plot_stands_alone(tmp_path):
    landscape, view = (
        texts(exported(Scene(view="cost", enlarged=True), tmp_path / "a.svg", part=part))
        for part in ("landscape", "view")
    )
    assert ("slope w" in landscape, "cost" in landscape, "records read" in landscape) == (True, False, False)
    assert ("slope w" in view, "cost" in view, "records read" in view) == (False, True, False)


def test_the_landscape_alone_keeps_what_the_view_draws_on_it(tmp_path):
    bare, fanned = (
        picture(tmp_path, Scene(view=view, at=0, selected=3), part="landscape") for view in ("cost", "noise")
    )
    assert coloured(fanned, GREEN, 60).sum() > 2 * coloured(bare, GREEN, 60).sum()


def test_ghosts_lie_under_the_paths(tmp_path):
    scene = Scene(bounds=(-2, 5, -2, 5), close_up=False)
    bare = picture(tmp_path, scene, part="landscape")
    haunted = picture(tmp_path, scene.changed(ghosts=Scene(start=(-1, 4))), part="landscape")
    rows, _ = np.nonzero(np.abs(bare - haunted).max(axis=-1) > 20)
    assert (rows < 300).sum() > 1000


def test_the_takeaway_waits_for_the_end(tmp_path):
    scene = Scene(question="Who wins?", takeaway="Nobody.", figures=True)
    during, after = (
        texts(exported(scene.changed(at=at), tmp_path / "a.svg", written_for=scene)) for at in (62, None)
    )
    assert {"Who wins?", "62,000"} <= set(during)
    assert {"Nobody.", "100,000", "2.997", "10.44"} <= set(after)
    assert "Nobody." not in during


def test_any_press_is_drawn_as_it_is_presented(tmp_path):
    further = {"when": "after-takeaway", "text": "Heavy.", "headline": "memory", "record_bytes": 150_000}
    scene = Scene(question="Who wins?", takeaway="Nobody.", press=[further])
    asked, raced, last = (set(texts(exported(scene, tmp_path / "a.svg", press=k))) for k in (1, 2, 4))
    assert {"Who wins?", "0"} <= asked
    assert {"Who wins?", "100,000"} <= raced
    assert {"Heavy.", "150 MB", "100,000"} <= last
    assert not coloured(picture(tmp_path, scene, press=1)[:, :1200], GREEN).any()
    altered = exported(scene.changed(lr=0.5), tmp_path / "a.svg", press=4, written_for=scene)
    assert "Heavy." not in texts(altered)
    with pytest.raises(ValueError, match="--press must be from 1 to 4"):
        exported(scene, tmp_path / "a.svg", press=5)


def test_the_view_of_a_scene_without_one_is_fit(tmp_path):
    assert not differing(*(picture(tmp_path, Scene(view=each), part="view") for each in (None, "fit")))


def test_an_svg_is_vectors_that_draw_the_same_picture(tmp_path):
    # Qt's own reader ignores clipping, so nothing may reach past its frame.
    scene = Scene(close_up=False)
    path = exported(scene, tmp_path / "a.svg")
    assert not list(ElementTree.parse(path).iter(f"{SVG}image"))
    image = QImage(1920, 1080, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(str(path)).render(painter)
    # Only the landscape is compared, since the counters' digits depend on the fonts that are installed.
    from_svg, from_png = (
        coloured(each[:, :1000], GREEN, 60) for each in (pixels(image), picture(tmp_path, scene))
    )
    assert (from_svg & from_png).sum() > 0.8 * (from_svg | from_png).sum()


def test_an_svg_clips_the_landscape_where_it_lies(tmp_path):
    terrain = coloured(picture(tmp_path, Scene())[100:, :1090], THEMES["light"].valley, 45)
    bottom = 100 + np.flatnonzero(terrain.mean(axis=1) > 0.5)[-1]
    clips = ElementTree.parse(exported(Scene(), tmp_path / "a.svg")).iter(f"{SVG}clipPath")
    bottoms = [max(map(float, re.findall(r",([\d.]+)", clip[0].get("d")))) for clip in clips]
    assert min(abs(each - bottom) for each in bottoms) < 3


def test_users_text_stays_text_in_an_svg(tmp_path):
    title = "<script>a()</script> & \x01]]>"
    path = exported(
        Scene(title=title, table=Columns(TABLE.x, TABLE.y, HOSTILE, "<y>"), view="fit"), tmp_path / "a.svg"
    )
    assert not list(ElementTree.parse(path).iter(f"{SVG}script"))
    assert any(text.startswith("<script>a()</script> &") for text in texts(path))
    assert "<y>" in texts(path)


def test_a_million_steps_make_a_small_svg(tmp_path):
    path = exported(Scene(steps=1_000_000, batch_size=1), tmp_path / "a.svg", part="landscape")
    assert 100_000 < path.stat().st_size < 3_000_000


def test_a_pdf_is_one_page_of_vectors_with_its_font(tmp_path):
    content = exported(Scene(), tmp_path / "a.pdf", size=(1280, 720)).read_bytes()
    (page,) = re.findall(rb"/MediaBox \[([^]]*)]", content)
    assert [float(number) for number in page.split()] == [0, 0, 960, 540]
    assert b"/Subtype /Image" not in content
    assert b"/FontFile" in content
    assert len(content) > 50_000


@pytest.mark.qt_log_ignore("Painter ended with")
def test_a_failure_while_painting_stops_the_export(tmp_path, monkeypatch):
    monkeypatch.setattr("sgdviz.stage.landscape.trail.Trail.paint", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        exported(Scene(), tmp_path / "a.png")
    assert not list(tmp_path.iterdir())


def test_ctrl_c_waits_until_qt_has_returned(tmp_path, monkeypatch):
    survived = []

    def interrupted(*_):
        signal.raise_signal(signal.SIGINT)
        survived.append(True)

    monkeypatch.setattr("sgdviz.stage.stage.Stage.resizeEvent", interrupted)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            exported(Scene(), tmp_path / "a.png")
    finally:
        assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert survived
    assert not list(tmp_path.iterdir())
