"""Finds each name a place near its point that collides with nothing."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from sgdviz.core.data import Floats

HEIGHT = 32
_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_LEADER_STOPS = np.linspace(0.15, 0.95, 9)[:, None, None]


@dataclass(frozen=True)
class Label:
    key: Hashable
    anchor: QPointF
    width: float
    gaps: tuple[float, ...]
    """Distances from the anchor to try, the preferred one first."""


class LabelPlacer:
    """A label stays where it is until it has to move, so a jittering run moves only its leader line."""

    def __init__(self) -> None:
        self._placed: dict[Hashable, QRectF] = {}

    def forget(self) -> None:
        self._placed = {}

    def place(self, labels: list[Label], room: QRectF, taken: list[QRectF], paths: Floats) -> list[QRectF]:
        """No label overlaps another. Where there is room they keep off `taken`, and then off `paths`."""
        placed: dict[Hashable, QRectF] = {}
        for label in labels:
            box = self._placed.get(label.key)
            if box is not None and _still_fits(label, box, room, [*taken, *placed.values()]):
                placed[label.key] = box
        for label in labels:
            if label.key not in placed:
                placed[label.key] = _best_box(label, room, taken, list(placed.values()), paths)
        self._placed = placed
        return [placed[label.key] for label in labels]


def nearest_point(box: QRectF, anchor: QPointF) -> QPointF:
    return QPointF(
        min(max(anchor.x(), box.left()), box.right()), min(max(anchor.y(), box.top()), box.bottom())
    )


def _still_fits(label: Label, box: QRectF, room: QRectF, taken: list[QRectF]) -> bool:
    gap = nearest_point(box, label.anchor) - label.anchor
    return (
        abs(box.width() - label.width) < 0.01
        and QPointF.dotProduct(gap, gap) <= (1.25 * max(label.gaps)) ** 2
        and room.contains(box)
        and not any(box.intersects(other) for other in taken)
    )


def _best_box(label: Label, room: QRectF, taken: list[QRectF], placed: list[QRectF], paths: Floats) -> QRectF:
    half = np.array([label.width, HEIGHT]) / 2
    anchor = np.array([label.anchor.x(), label.anchor.y()])
    low = np.array([room.left(), room.top()]) + half + 1
    high = np.maximum(np.array([room.right(), room.bottom()]) - half - 1, low)
    to_edge = _DIRECTIONS / (np.abs(_DIRECTIONS) / half).max(axis=1, keepdims=True)
    near = np.concatenate([anchor + to_edge + gap * _DIRECTIONS for gap in label.gaps])
    anywhere = np.stack(np.meshgrid(*np.linspace(low, high, 12).T), axis=-1).reshape(-1, 2)
    for centres in (np.clip(near, low, high), anywhere):
        leaders = anchor + _LEADER_STOPS * (np.clip(anchor, centres - half, centres + half) - anchor)
        crossings = _overlaps(leaders.reshape(-1, 2), 0 * half, placed).reshape(len(leaders), -1)
        covered = (np.abs(centres[:, None] - paths) < half + 4).all(axis=2).sum(axis=1)
        gaps = np.hypot(*(leaders[-1] - anchor).T)
        collisions = 10 * _overlaps(centres, half + 3, placed) + _overlaps(centres, half, taken)
        penalty = (
            1e4 * collisions
            + 300 * crossings.any(axis=0)
            + 60 * np.sqrt(covered)
            + np.abs(gaps - label.gaps[0])
        )
        best = int(penalty.argmin())
        if not collisions[best]:
            break
    left, top = (centres[best] - half).tolist()
    return QRectF(left, top, label.width, HEIGHT)


def _overlaps(centres: Floats, half: Floats, boxes: list[QRectF]) -> Floats:
    """How many of the boxes a box of this half size would touch, at each centre."""
    rows = np.array([box.getRect() for box in boxes]).reshape(-1, 4)
    apart = np.abs(centres[:, None] - rows[:, :2] - rows[:, 2:] / 2)
    return np.asarray((apart < half + rows[:, 2:] / 2).all(axis=2).sum(axis=1))
