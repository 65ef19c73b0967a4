"""The editor's look. It is read from a desk, so it is smaller than the stage's controls."""

from sgdviz.drawing.theme import Look, Theme, blend
from sgdviz.files import resource


def text_size(look: Look) -> int:
    """In pixels. Every length of the editor is a multiple of it."""
    return max(look.pixels(16), 12)


def editor_sheet(theme: Theme, size: int) -> str:
    hover, chosen = (blend(theme.card, theme.accent, share).name() for share in (0.08, 0.16))
    faint = blend(theme.muted, theme.card, 0.5).name()
    row, radius = round(size * 1.65), size // 3
    return f"""
        QWidget {{ font-family: Inter; font-size: {size}px; color: {theme.text}; }}
        QWidget#strip, QWidget#pane {{ background: {theme.card}; }}
        QWidget#strip {{ border-right: 1px solid {theme.rule}; }}
        QWidget#pane {{ border: none; border-top: 1px solid {theme.rule}; }}
        QWidget#body {{ background: {theme.card}; }}
        QWidget#difference {{ border-radius: {radius}px; }}
        QWidget#difference[differs="true"] {{ background: {chosen}; }}
        QLabel {{ color: {theme.muted}; }}
        QLabel[differs="true"] {{ color: {theme.text}; font-weight: 600; }}
        QLineEdit, QPlainTextEdit, QComboBox, QListWidget#presses, QPushButton {{
            background: {theme.card}; border: 1px solid {theme.rule}; border-radius: {radius}px;
            outline: none;
        }}
        QLineEdit, QComboBox {{ min-height: {row}px; padding: 0 {radius}px; }}
        QLineEdit#title {{ font-weight: 600; }}
        QComboBox::drop-down {{ border: none; width: {row}px; }}
        QComboBox::down-arrow {{
            image: url("{resource("icons", "choose.svg").as_posix()}"); width: {size}px; height: {size}px;
        }}
        QPushButton {{ min-height: {row}px; padding: 0 {2 * radius}px; }}
        QPushButton#icon {{ padding: 0; min-width: {row}px; border-color: transparent; }}
        QPushButton:hover {{ background: {hover}; }}
        QPushButton#main {{ background: {theme.accent}; border-color: {theme.accent}; color: {theme.card}; }}
        QLineEdit:focus, QPlainTextEdit:focus, QComboBox:focus, QListWidget#presses:focus {{
            border-color: {theme.accent};
        }}
        QPushButton:focus, QPushButton#icon:focus, QPushButton#main:focus {{ border-color: {theme.text}; }}
        QPushButton:disabled, QLineEdit:disabled {{ color: {faint}; }}
        QListWidget {{ background: {theme.card}; border: none; outline: none; }}
        QListWidget#presses::item {{ padding: 1px {radius}px; }}
        QListWidget#presses::item:selected, QMenu::item:selected {{
            background: {chosen}; color: {theme.text};
        }}
        QScrollBar {{ background: transparent; }}
        QScrollBar:vertical {{ width: {size // 2}px; }}
        QScrollBar:horizontal {{ height: {size // 2}px; }}
        QScrollBar::handle {{
            background: {theme.rule}; border-radius: {size // 4}px; min-height: {row}px; min-width: 4px;
        }}
        QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
        QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
    """
