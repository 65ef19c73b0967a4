"""What stands over a run's tile: its name, and how well it fits."""

from PySide6.QtGui import QPainter

from sgdviz.drawing.shapes import draw_marker
from sgdviz.drawing.text import CENTRE, steady_width, text_width, write
from sgdviz.drawing.theme import Theme
from sgdviz.race.headlines import Cost
from sgdviz.race.numbers import significant
from sgdviz.views.fit.figures.run_fits import Outcome, RunFit
from sgdviz.views.fit.tiles.picture import RunTile

LINE = 1.22
"""A line's height, in text sizes."""
_SMALLEST_NAME = 18


def score_lines(fit: RunFit | None) -> list[list[str]]:
    """For the training records and for any that are held out: wordings, from the fullest to the shortest."""
    if fit is None:
        return [["diverged"]]
    trained = _figure(fit.trained)
    lines = [[f"RMSE {trained}" if fit.trained.confusion is None else f"{trained} right", trained]]
    if fit.held_out:
        held_out = _figure(fit.held_out)
        lines.append([f"held out: {held_out}", f"○ {held_out}"])
    return lines


def _figure(outcome: Outcome) -> str:
    if outcome.confusion is None:
        return ("" if outcome.exact else "≈ ") + significant(outcome.score, 3)
    return Cost(0, outcome.exact, outcome.score).percent_right


def paint_name(painter: QPainter, theme: Theme, tile: RunTile, y: float, size: int, room: float) -> None:
    """The marker alone stands for a name that does not fit. The scoreboard shows whose it is."""
    middle = tile.frame.box.center().x()
    fitted = min(int(size * room / text_width(tile.name, size, bold=True)), size)
    if fitted >= _SMALLEST_NAME:
        write(painter, tile.name, middle, y, theme.runs[tile.style], CENTRE, fitted, bold=True)
    else:
        draw_marker(painter, theme, tile.style, middle, y, 0.4 * size)


def paint_scores(
    painter: QPainter, theme: Theme, tile: RunTile, fit: RunFit | None, y: float, size: int, room: float
) -> None:
    for number, wordings in enumerate(score_lines(fit)):
        text = next((each for each in wordings if steady_width(each, size) <= room), wordings[-1])
        fitted = min(int(size * room / steady_width(text, size)), size)
        colour = theme.warning if fit is None else theme.muted if number else theme.text
        x = tile.frame.box.center().x()
        write(painter, text, x, y + number * LINE * size, colour, CENTRE, fitted, steady=True)
