"""Small things drawn over the landscape, which is repainted only where they change."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from PySide6.QtCore import QRectF

from sgdviz.drawing.canvas import Paint


@dataclass(frozen=True)
class Mark:
    key: Hashable
    """Marks with equal keys look the same."""
    box: QRectF = field(compare=False)
    """All that it covers, in design units."""
    paint: Paint = field(compare=False)
    repels_labels: bool = field(default=False, compare=False)
