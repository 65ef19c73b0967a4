"""Looking at what was really drawn."""

import numpy as np
from PySide6.QtGui import QColor, QImage

from sgdviz.drawing.theme import Look
from sgdviz.race.jobs import InlineJobs
from sgdviz.race.moment import Moment
from sgdviz.stage.stage import Stage
from tests.race.races import run_race


def pixels(source):
    """A widget or an image as rows of RGB."""
    image = source if isinstance(source, QImage) else source.grab().toImage()
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    return rows[..., :3].astype(int)


def coloured(picture, colour, tolerance=12):
    """Which pixels have this colour."""
    return np.abs(picture - QColor(colour).getRgb()[:3]).max(axis=-1) <= tolerance


def staged(qtbot, scene, position=None, size=(1920, 1080), theme="light"):
    """A stage that shows the scene's finished race, at its end unless a position is given."""
    race = run_race(scene)
    stage = Stage(Look.fitting(theme, *size), InlineJobs())
    qtbot.addWidget(stage)
    stage.resize(*size)
    stage.show()
    stage.display(Moment(race, race.plan.clock.length if position is None else position))
    stage.landscape.finish()
    return stage
