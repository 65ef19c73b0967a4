import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from sgdviz.lessons.scene import Scene
from tests.export.scenes import exported
from tests.export.test_pictures import differing, picture, texts
from tests.stage.pixels import pixels, staged

pytestmark = pytest.mark.usefixtures("qapp")
SIZE = 960, 540
MOUNTAIN = Scene(surface="mountain", start=(-1, 4), steps=20, close_up=False, view="fit", point=(1, 1))


def test_a_png_is_the_surface_as_the_window_draws_it(qtbot, tmp_path):
    still = picture(tmp_path, MOUNTAIN, size=SIZE)
    assert differing(still, pixels(staged(qtbot, MOUNTAIN, size=SIZE))) < 0.001
    assert differing(still, picture(tmp_path, MOUNTAIN.changed(surface="flat"), size=SIZE)) > 0.03


def test_an_svg_has_the_same_surface_and_keeps_its_words_as_text(tmp_path):
    path = exported(MOUNTAIN, tmp_path / "surface.svg", size=SIZE, part="landscape")
    assert {"slope w", "intercept b", "cost", "start"} <= set(texts(path))
    image = QImage(*SIZE, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(str(path)).render(painter)
    assert differing(pixels(image), picture(tmp_path, MOUNTAIN, size=SIZE, part="landscape")) < 0.02


def test_a_pdf_holds_the_shading_as_one_image(tmp_path):
    counts = [
        exported(scene, tmp_path / "surface.pdf", part="landscape").read_bytes().count(b"/Subtype /Image")
        for scene in (MOUNTAIN.changed(surface="flat"), MOUNTAIN)
    ]
    assert counts == [0, 1]


@pytest.mark.parametrize(("frame", "at"), [(0, 0), (-1, None)])
def test_a_gif_is_on_the_surface_from_its_first_frame_to_its_last(tmp_path, frame, at):
    scene = MOUNTAIN.changed(bounds=(-2, 5, 0, 5))
    with Image.open(exported(scene, tmp_path / "surface.gif", size=SIZE, part="landscape")) as film:
        film.seek(frame % film.n_frames)
        shown = np.array(film.convert("RGB"), dtype=int)
    assert differing(shown, picture(tmp_path, scene.changed(at=at), size=SIZE, part="landscape")) < 0.03
