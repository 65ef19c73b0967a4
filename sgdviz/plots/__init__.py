"""The stage: every plot draws one race at one playhead, in the window and in exports alike."""

# pyqtgraph takes whichever Qt binding is already imported, and would otherwise prefer PyQt6.
import PySide6.QtCore  # noqa: F401
