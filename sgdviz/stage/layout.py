"""Shares the room under the heading out between the stage's cards."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from sgdviz.lessons.scene import Scene

GAP = 14
PADDING = 8
_LEAST_VIEW = 400
_LEAST_TABLE = 690


@dataclass
class Cards:
    """None for a part that is not shown."""

    counters: QRectF
    landscape: QRectF | None = None
    view: QRectF | None = None
    table: QRectF | None = None


def one_plot_fills(scene: Scene) -> bool:
    return scene.full_landscape or bool(scene.enlarged and scene.side_view)


def lay_out(
    scene: Scene, area: QRectF, counters_height: Callable[[float, int], float], table_height: float
) -> Cards:
    """`counters_height` takes a width, and a size for the large numbers."""
    rest = QRectF(area)
    table_height = table_height + 2 * PADDING if scene.figures else 0

    def take_counters(number_size: int, most: float) -> QRectF:
        height = counters_height(rest.width() - 2 * PADDING, number_size) + 2 * PADDING
        card = QRectF(rest.left(), rest.top(), rest.width(), min(height, most * rest.height()))
        rest.setTop(card.bottom() + GAP)
        return card

    if one_plot_fills(scene):
        cards = Cards(take_counters(60, 0.3), table=_take_bottom(rest, table_height))
        if scene.side_view:
            cards.view = rest
        else:
            cards.landscape = rest
        return cards
    wide = scene.side_view or scene.figures
    width = max(0.425 * area.width(), _LEAST_TABLE) if wide else max(0.31 * area.width(), 560)
    landscape = area.adjusted(0, 0, -width - GAP, 0)
    rest.setLeft(landscape.right() + GAP)
    if not scene.side_view:
        return Cards(rest, landscape, table=_take_bottom(rest, table_height))
    counters = take_counters({1: 96, 2: 84, 3: 72}.get(scene.run_count, 48), 0.5)
    has_room = rest.height() - table_height - GAP >= _LEAST_VIEW
    if has_room and table_height:
        table = QRectF(rest.left(), rest.top(), rest.width(), table_height)
        return Cards(counters, landscape, rest.adjusted(0, table_height + GAP, 0, 0), table)
    return Cards(counters, landscape, rest, _take_bottom(landscape, table_height))


def _take_bottom(card: QRectF, height: float) -> QRectF | None:
    """Shortens the card, and returns what that sets free."""
    if not height:
        return None
    taken = card.adjusted(0, card.height() - height, 0, 0)
    card.setBottom(taken.top() - GAP)
    return taken
