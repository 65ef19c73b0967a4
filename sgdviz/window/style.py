"""The theme as Qt's widgets take it: a palette, a style sheet and icons."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer

from sgdviz.drawing.theme import TEXT, Look, Theme, blend
from sgdviz.files import resource


def palette(theme: Theme) -> QPalette:
    result = QPalette(QColor(theme.page), QColor(theme.page))
    role = QPalette.ColorRole
    for colour, roles in (
        (theme.card, (role.Base, role.Button, role.ToolTipBase, role.HighlightedText)),
        (theme.page, (role.AlternateBase,)),
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.accent, (role.Highlight, role.Accent, role.Link)),
    ):
        for each in roles:
            result.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        result.setColor(QPalette.ColorGroup.Disabled, each, blend(theme.muted, theme.page, 0.45))
    return result


def style_sheet(look: Look) -> str:
    """For the controls that the class sees. Dialogs keep the palette's plain look."""
    theme, px = look.theme, look.pixels
    hover = blend(theme.page, theme.accent, 0.12).name()
    return f"""
        QLabel, QPushButton, QLineEdit {{
            font-family: Inter; font-size: {px(TEXT)}px; color: {theme.muted};
        }}
        QLabel#notice {{ color: {theme.text}; }}
        QPushButton {{
            color: {theme.text}; background: transparent; outline: none;
            border: {max(px(1.5), 1)}px solid transparent; border-radius: {px(8)}px;
            padding: 0 {px(12)}px; min-height: {px(40)}px;
        }}
        QPushButton::menu-indicator {{ width: 0; }}
        QPushButton#icon, QPushButton#primary {{ padding: 0; min-width: {px(42)}px; }}
        QPushButton#outlined {{ border-color: {theme.rule}; }}
        QPushButton#floating {{
            border-color: {theme.accent}; color: {theme.accent}; background: {theme.card};
            min-height: {px(30)}px;
        }}
        QPushButton#tab, QPushButton#segment {{ color: {theme.muted}; }}
        QPushButton:hover {{ background: {hover}; }}
        QPushButton:checked, QPushButton#tab:checked, QPushButton#segment:checked {{
            color: {theme.accent}; background: {hover};
        }}
        QPushButton#segment:checked {{ border-color: {theme.accent}; }}
        QPushButton#primary {{ background: {theme.accent}; min-width: {px(54)}px; }}
        QPushButton:focus, QPushButton#outlined:focus, QPushButton#segment:focus {{
            border-color: {theme.text};
        }}
        QLineEdit {{
            color: {theme.text}; background: transparent; font-size: {px(26)}px; font-weight: 600;
            border: {max(px(1.5), 1)}px solid transparent; border-radius: {px(6)}px;
        }}
        QLineEdit:hover {{ border-color: {theme.rule}; }}
        QLineEdit:focus {{ border-color: {theme.accent}; }}
    """


@cache
def icon(name: str, colour: str) -> QIcon:
    pixmap = QPixmap(128, 128)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(resource("icons", f"{name}.svg").read_bytes()).render(painter)
        if colour:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            painter.fillRect(pixmap.rect(), QColor(colour))
    return QIcon(pixmap)
