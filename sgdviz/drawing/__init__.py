"""The stage: every plot draws one race at one playhead, in the window and in exports alike."""

import os

# pyqtgraph takes whichever Qt binding is already imported, and would otherwise prefer PyQt6.
import PySide6.QtCore  # noqa: F401

# Qt fills each letter above 64 pixels afresh, as a path, and the counters are larger than that at 4K.
os.environ.setdefault("QT_MAX_CACHED_GLYPH_SIZE", "200")
