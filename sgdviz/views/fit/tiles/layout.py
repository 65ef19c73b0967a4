"""Where the tiles go. They share their axes, and nothing here depends on the playhead."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from sgdviz.drawing.axes import Tick, left_margin
from sgdviz.drawing.canvas import CachedLayer
from sgdviz.drawing.frame import Frame
from sgdviz.drawing.text import text_width
from sgdviz.drawing.theme import TEXT, TITLE_TEXT
from sgdviz.race.plan import Plan
from sgdviz.views.fit.layout import strip_row
from sgdviz.views.fit.tiles.headings import LINE
from sgdviz.views.fit.tiles.key import KEY_ROW, key_rows
from sgdviz.views.fit.tiles.picture import Picture, RunTile
from sgdviz.views.run_tiles import tile_name

GAP = 14
_EDGE = 10
_AXIS = 60
_LEAST_WITH_STRIP = 440
_LEAST_WITH_KEY = 240
_TALLEST, _WIDEST = 1.5, 1.6

# A visible run's index, style and name.
Label = tuple[int, int, str]


@dataclass(frozen=True, eq=False)
class TileLayout:
    tiles: list[RunTile]
    columns: int
    text_size: int
    heading: float
    """The height of the words over a tile."""
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    left: float
    """Where the y axis's title begins."""
    key: QRectF
    strip: QRectF | None
    """Only where the tiles can spare the room."""


def labels_of(plan: Plan) -> tuple[Label, ...]:
    runs = enumerate(plan.runs)
    return tuple((index, run.style, tile_name(plan, run.name)) for index, run in runs if run.visible)


def lay_out_tiles(picture: Picture, labels: tuple[Label, ...], area: QRectF) -> TileLayout:
    strip = strip_row(area) if area.height() >= _LEAST_WITH_STRIP else None
    bottom, width = strip.top() if strip else area.bottom(), area.width() - 2 * _EDGE
    rows_of_key = len(key_rows(picture, False, width, 2 if strip else 1)) * (area.height() >= _LEAST_WITH_KEY)
    room = QRectF(area.left(), area.top(), area.width() - _EDGE, bottom - KEY_ROW * rows_of_key - _AXIS)
    one, two = (_arranged(picture, labels, room, rows) for rows in (1, 2))
    chosen = two if math.prod(two.size) > 1.2 * math.prod(one.size) else one
    (tile_width, tile_height), heading = chosen.size, chosen.heading

    used_width = chosen.margin + chosen.columns * (tile_width + GAP) - GAP
    used_height = math.ceil(len(labels) / chosen.columns) * (tile_height + heading)
    left, top = room.center().x() - used_width / 2, max(room.center().y() - used_height / 2, room.top())
    tiles = []
    for place, label in enumerate(labels):
        row, column = divmod(place, chosen.columns)
        x, y = (
            left + chosen.margin + column * (tile_width + GAP),
            top + heading + row * (tile_height + heading),
        )
        box = QRectF(x, y, tile_width, tile_height)
        tiles.append(RunTile(*label, Frame(box, picture.x, picture.y), CachedLayer()))
    key = QRectF(_EDGE, top + used_height + _AXIS, width, KEY_ROW * rows_of_key)
    x_ticks, y_ticks = _within_tile(picture, tiles[0].frame), picture.y_ticks(tile_height)
    return TileLayout(tiles, chosen.columns, chosen.text_size, heading, x_ticks, y_ticks, left, key, strip)


@dataclass(frozen=True)
class _Arrangement:
    columns: int
    size: tuple[float, float]
    text_size: int
    heading: float
    margin: float


def _arranged(picture: Picture, labels: tuple[Label, ...], room: QRectF, rows: int) -> _Arrangement:
    columns = math.ceil(len(labels) / rows)
    text_size = int(min(max(min(room.width() / columns / 15, room.height() / rows / 20), TEXT), TITLE_TEXT))
    heading = LINE * text_size * (3 if picture.problem.held_out else 2) + 4 * rows
    height = max(room.height() / rows - heading, 10)
    # A tile may end up lower than this, and other ticks may then be wider.
    margin = max(left_margin(picture.y, height, picture.y_ticks(share * height)) for share in (0.5, 0.75, 1))
    width = max((room.width() - margin + GAP) / columns - GAP, 10)
    size = min(width, max(_WIDEST * height, min(2.2 * height, 260))), min(height, _TALLEST * width)
    return _Arrangement(columns, size, text_size, heading, margin)


def _within_tile(picture: Picture, frame: Frame) -> list[Tick]:
    """Leaves out those that would run into the next tile's."""
    reach, middle = (frame.box.width() + GAP) / 2 - 1, frame.box.center().x()
    ticks = picture.x_ticks(frame)
    return [
        tick for tick in ticks if abs(frame.across(tick.value) - middle) + text_width(tick.text) / 2 <= reach
    ]
