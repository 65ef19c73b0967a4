import numpy as np
import pytest
from PIL import Image, ImageSequence

from sgdviz.drawing.theme import THEMES
from sgdviz.export.formats import export
from sgdviz.export.media import films
from sgdviz.generators import finish
from sgdviz.lessons.scene import Scene
from tests.export.scenes import exported
from tests.stage.pixels import coloured

pytestmark = pytest.mark.usefixtures("qapp")
SIZE = 640, 360


def still(folder, scene, **options):
    with Image.open(exported(scene, folder / "still.png", **options)) as image:
        return np.asarray(image.convert("RGB")).astype(int)


def gif_frames(path):
    with Image.open(path) as gif:
        assert gif.info["loop"] == 0
        return [
            (each.info["duration"], np.asarray(each.convert("RGB"))) for each in ImageSequence.Iterator(gif)
        ]


@pytest.mark.parametrize("theme", THEMES)
def test_a_gif_plays_for_ten_seconds_and_holds_the_true_last_picture(tmp_path, theme):
    scene = Scene(steps=10)
    durations, frames = zip(*gif_frames(exported(scene, tmp_path / "a.gif", theme=theme)), strict=True)
    assert durations == (1000,) * 10 + (2000,)
    last = still(tmp_path, scene, size=(1280, 720), theme=theme)
    # On the left, the runs' names keep the places that they took during the race.
    assert np.abs(frames[-1] - last)[:, 740:].mean() < 0.3
    assert (np.abs(frames[-1] - last).max(axis=-1) > 24).mean() < 0.01
    for colour in THEMES[theme].runs[:3]:
        exact = coloured(last[:, 740:], colour, 0)
        assert exact.any()
        assert coloured(frames[-1][:, 740:].astype(int), colour, 0)[exact].all()
    assert (np.abs(frames[0] - last).max(axis=-1) > 24).mean() > 0.02


def test_a_long_race_is_filmed_at_its_own_pace(tmp_path):
    scene = Scene(steps=1000, batch_size=1, close_up=False, view="cost")
    durations = [duration for duration, _ in gif_frames(exported(scene, tmp_path / "a.gif", size=(320, 200)))]
    # The tenth update of a thousand comes after 10 s × ln 2 / ln 101.
    assert sum(durations[:10]) == pytest.approx(1502, abs=40)
    assert sum(durations) == 12_000


def test_a_busy_gif_gives_up_frames_to_stay_small(tmp_path, monkeypatch):
    monkeypatch.setattr(films, "GIF_BYTES", 150_000)
    target = tmp_path / "a.gif"
    (notice,) = finish(export(Scene(), target, size=SIZE))
    durations, frames = zip(*gif_frames(target), strict=True)
    assert f"leaves out {101 - len(frames)} of 101 frames" in notice
    assert target.stat().st_size < 180_000
    assert sum(durations) == 12_000
    assert np.abs(frames[-1] - still(tmp_path, Scene(), size=SIZE)).mean() < 1.5


def test_an_mp4_suits_slide_programs(tmp_path):
    av = pytest.importorskip("av")
    scene, target = Scene(steps=10), tmp_path / "a.mp4"
    assert finish(export(scene, target, size=(641, 361))) == [
        "The film is 640x360, because H.264 needs even sides."
    ]
    with av.open(str(target)) as film:
        codec = film.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == ("h264", "yuv420p", *SIZE)
        assert film.duration == 12 * av.time_base
        *_, frame = film.decode(video=0)
    shown = frame.to_ndarray(format="rgb24", src_colorspace="ITU709").astype(int)
    assert np.abs(shown - still(tmp_path, scene, size=SIZE)).mean() < 3
    content = target.read_bytes()
    assert content.index(b"moov") < content.index(b"mdat")
