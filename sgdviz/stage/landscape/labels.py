"""Finds each name a place near its point that collides with nothing."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from sgdviz.core.data import Floats

HEIGHT = 32
_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_ANYWHERE = np.mgrid[0:1:14j, 0:1:14j].reshape(2, -1).T
_MOST_PATH_POINTS = 200
_LEADER_STOPS = np.linspace(0.15, 0.95, 9)[:, None, None]


@dataclass(frozen=True)
class Label:
    key: Hashable
    anchor: QPointF
    width: float
    gaps: tuple[float, ...]
    """Distances from the anchor to try, the preferred one first."""


@dataclass(frozen=True)
class _Placing:
    """A label's box, with its gap and collisions when it was chosen: the best that could be had."""

    box: QRectF
    gap: float
    collisions: int
    anchor: QPointF
    """Where its anchor was when it was last placed."""

    def serves(self, label: Label, room: QRectF, taken: list[QRectF], labels: list[QRectF]) -> bool:
        return (
            abs(self.box.width() - label.width) < 0.01
            and _gap(self.box, label.anchor) <= 1.25 * max(self.gap, *label.gaps)
            and room.contains(self.box)
            and not _touches(self.box, labels)
            and _touches(self.box, taken) + _passes_under(self.box, label.anchor, labels) <= self.collisions
        )


class LabelPlacer:
    """A label stays where it is until it has to move, so a jittering run moves only its leader line."""

    def __init__(self) -> None:
        self._placed: dict[Hashable, _Placing] = {}
        self._carried = False

    def forget(self) -> None:
        self._placed = {}

    def carry(self) -> None:
        """The ground has moved, so at the next placing each label goes along with its anchor."""
        self._carried = True

    def place(self, labels: list[Label], room: QRectF, taken: list[QRectF], paths: Floats) -> list[QRectF]:
        """No label overlaps another. Where there is room they keep off `taken`, and then off `paths`."""
        placed: dict[Hashable, _Placing] = {}
        for label in labels:
            if placing := self._placed.get(label.key):
                box = placing.box.translated(label.anchor - placing.anchor) if self._carried else placing.box
                placing = _Placing(box, placing.gap, placing.collisions, label.anchor)
            if placing and placing.serves(label, room, taken, [each.box for each in placed.values()]):
                placed[label.key] = placing
        for label in labels:
            if label.key not in placed:
                box = _best_box(label, room, taken, [each.box for each in placed.values()], paths)
                placed[label.key] = _Placing(
                    box,
                    _gap(box, label.anchor),
                    _touches(box, taken)
                    + _passes_under(box, label.anchor, [each.box for each in placed.values()]),
                    label.anchor,
                )
        self._placed, self._carried = placed, False
        return [placed[label.key].box for label in labels]


def nearest_point(box: QRectF, anchor: QPointF) -> QPointF:
    return QPointF(
        min(max(anchor.x(), box.left()), box.right()), min(max(anchor.y(), box.top()), box.bottom())
    )


def _gap(box: QRectF, anchor: QPointF) -> float:
    return QLineF(nearest_point(box, anchor), anchor).length()


def _passes_under(box: QRectF, anchor: QPointF, labels: list[QRectF]) -> bool:
    """Whether the leader line would seem to belong to another label."""
    leader = QLineF(anchor, nearest_point(box, anchor))
    return any(other.contains(spot) for spot in map(leader.pointAt, (0.35, 0.6, 0.85)) for other in labels)


def _touches(box: QRectF, others: list[QRectF]) -> int:
    return sum(map(box.intersects, others))


def _best_box(label: Label, room: QRectF, taken: list[QRectF], placed: list[QRectF], paths: Floats) -> QRectF:
    half = np.array([label.width, HEIGHT]) / 2
    anchor = np.array([label.anchor.x(), label.anchor.y()])
    low = np.array([room.left(), room.top()]) + half + 1
    high = np.maximum(np.array([room.right(), room.bottom()]) - half - 1, low)
    to_edge = _DIRECTIONS / (np.abs(_DIRECTIONS) / half).max(axis=1, keepdims=True)
    near = np.concatenate([anchor + to_edge + gap * _DIRECTIONS for gap in label.gaps])
    paths = paths[(np.abs(paths - anchor) < 2 * half + max(label.gaps)).all(axis=1)]
    paths = paths[:: len(paths) // _MOST_PATH_POINTS + 1]
    labels, others = _rows(placed), _rows(taken)
    # No leader can avoid what lies around its own anchor.
    aside = _rows([box for box in taken if _gap(box, label.anchor) > HEIGHT])

    def judge(centres: Floats) -> tuple[Floats, bool]:
        leaders = anchor + _LEADER_STOPS * (np.clip(anchor, centres - half, centres + half) - anchor)
        crossings = _crossed(leaders, labels) + _crossed(leaders, aside) / 3
        covered = _overlaps(centres, half + 4, np.hstack([paths, 0 * paths]))
        gaps = np.abs(np.hypot(*(leaders[-1] - anchor).T) - label.gaps[0])
        collisions = 10 * _overlaps(centres, half + 3, labels) + _overlaps(centres, half, others)
        best = int((1e4 * collisions + 300 * crossings + 60 * np.sqrt(covered) + gaps).argmin())
        return centres[best], not collisions[best] and crossings[best] < 1

    centre, clear = judge(np.clip(near, low, high))
    if not clear:
        centre, _ = judge(np.vstack([centre, low + _ANYWHERE * (high - low)]))
    left, top = (centre - half).tolist()
    return QRectF(left, top, label.width, HEIGHT)


def _crossed(leaders: Floats, boxes: Floats) -> Floats:
    """1 for each leader that has a stop in any of the boxes, and 0 for the rest."""
    stops = _overlaps(leaders.reshape(-1, 2), (0, 0), boxes).reshape(len(leaders), -1)
    return np.asarray(stops.any(axis=0), dtype=float)


def _rows(boxes: list[QRectF]) -> Floats:
    """Each box's centre, and half its width and height."""
    rows = np.array([box.getRect() for box in boxes]).reshape(-1, 4)
    return np.hstack([rows[:, :2] + rows[:, 2:] / 2, rows[:, 2:] / 2])


def _overlaps(centres: Floats, half: Floats | tuple[float, float], boxes: Floats) -> Floats:
    """How many of the boxes a box of this half size would touch, at each centre."""
    across = np.abs(centres[:, :1] - boxes[:, 0]) < half[0] + boxes[:, 2]
    down = np.abs(centres[:, 1:] - boxes[:, 1]) < half[1] + boxes[:, 3]
    return np.asarray((across & down).sum(axis=1))
