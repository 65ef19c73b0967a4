"""The laptop's screen while a projector shows the stage: the notes, the next press and the controls."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, Slot
from PySide6.QtGui import QCloseEvent, QKeyEvent, QResizeEvent, QScreen
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPlainTextEdit, QSizePolicy, QVBoxLayout, QWidget

from sgdviz.drawing.guard import guarded
from sgdviz.drawing.theme import TITLE_TEXT, Look
from sgdviz.stage.stage import MARGIN
from sgdviz.window.controls.buttons import Button, named
from sgdviz.window.controls.navigation import Navigation
from sgdviz.window.controls.settings import SettingsPanel
from sgdviz.window.controls.tabs import Tabs, ViewOptions
from sgdviz.window.parts import WindowParts
from sgdviz.window.presenting.placement import Placement
from sgdviz.window.style import style_sheet

_NOTES_TEXT = 34
_PRESS_TEXT = 28


class _Notes(QPlainTextEdit):
    def event(self, event: QEvent) -> bool:
        """Every shortcut stays the window's."""
        shortcut = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        return not shortcut and super().event(event)


class PresenterView(QWidget):
    """A window without a parent, since a child would follow the main window onto the projector."""

    def __init__(self, parts: WindowParts, press: Callable[[Callable[[], None]], None]) -> None:
        super().__init__()
        self._parts = parts
        self.placement = Placement(self)
        self._settings: SettingsPanel | None = None
        self._look: Look | None = None
        self.setWindowTitle("Speaker notes – sgdviz")
        self.setMinimumSize(640, 400)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self._body = body = QWidget(self)
        self._title = self._label("Scene title", "heading")
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._title.setWordWrap(False)
        self._notes = named("Speaker notes", _Notes(body, readOnly=True))
        self._notes.setPlaceholderText("This scene has no notes.")
        self._notes.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._notes.setAcceptDrops(False)
        self._notes.viewport().setAcceptDrops(False)
        self._place, self._now = self._label("Press number"), self._label("On the stage", "text")
        self._coming, self._coming_text = (
            self._label("Next press", "coming"),
            self._label("Next text", "text"),
        )
        self._options = ViewOptions(parts.session, body)
        self._navigation = Navigation(parts.document, parts.player, body)
        self._blank = Button("Blank", parts.presenting.toggle_blank, body, "outlined")
        self._blank.setCheckable(True)

        top, buttons, middle = QHBoxLayout(), QHBoxLayout(), QHBoxLayout()
        top.addWidget(self._title, stretch=1)
        top.addWidget(Tabs(parts.session, body))
        top.addWidget(self._navigation)
        for button in (
            Button("Back", partial(press, parts.player.back), body, "outlined"),
            Button("Forward", partial(press, parts.player.forward), body, "outlined"),
            self._blank,
            Button("Swap screens", parts.presenting.swap_screens, body, "outlined"),
            Button("Stop", parts.presenting.stop, body, "outlined"),
        ):
            buttons.addWidget(button)
        card = QWidget(body)
        card.setObjectName("card")
        self._presses = QVBoxLayout(card)
        for label in (
            self._place,
            self._now,
            QLabel("The next press", body),
            self._coming,
            self._coming_text,
        ):
            self._presses.addWidget(label, stretch=int(label in (self._now, self._coming_text)))
        self._presses.addWidget(self._options)
        self._presses.addLayout(buttons)
        middle.addWidget(self._notes, stretch=3)
        middle.addWidget(card, stretch=2)
        self._rows = QVBoxLayout(body)
        self._rows.addLayout(top)
        self._rows.addLayout(middle, stretch=1)
        for signal in (parts.player.changed, parts.document.changed, parts.presenting.blanked):
            signal.connect(self._on_changed)

    def show_on(self, screen: QScreen) -> None:
        if not self._parts.workspace.lent:
            self._parts.workspace.lend_controls(self)
            self._look = None
        # The tabs and options learn of the scene from this.
        self._parts.session.planned.emit()
        self._on_changed()
        self.winId()
        self.windowHandle().installEventFilter(self._parts.presenting.clicker_first)
        self.placement.fill(screen)

    def put_away(self) -> None:
        self._settings = None
        self._parts.workspace.lend_controls(None)
        self.placement.leave(self.hide)

    def arrange(self, settings: SettingsPanel | None) -> None:
        workspace, self._settings = self._parts.workspace, settings
        if not workspace.lent:
            return
        look = Look.fitting(workspace.look.theme.name, self.width(), self.height())
        if look != self._look:
            self._set_look(look)
        width, height = self.width(), self.height() - workspace.bar.height()
        workspace.bar.setGeometry(0, height, width, workspace.bar.height())
        if settings:
            settings.set_look(look)
            width -= settings.width()
            settings.setGeometry(width, 0, settings.width(), height)
        self._body.setGeometry(0, 0, width, height)

    def _label(self, name: str, role: str = "") -> QLabel:
        label = named(name, QLabel(self._body, textFormat=Qt.TextFormat.PlainText, wordWrap=True))
        label.setObjectName(role)
        label.setAlignment(Qt.AlignmentFlag.AlignVCenter if role == "heading" else Qt.AlignmentFlag.AlignTop)
        if role == "text":
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        return label

    def _set_look(self, look: Look) -> None:
        self._look, theme, px = look, look.theme, look.pixels
        self._parts.workspace.set_look_of_controls(look)
        self._body.setStyleSheet(f"""{style_sheet(look)}
            QPlainTextEdit, QWidget#card {{
                background: {theme.card}; border: 1px solid {theme.rule}; border-radius: {px(12)}px;
            }}
            QPlainTextEdit {{
                font-family: Inter; font-size: {px(_NOTES_TEXT)}px; color: {theme.text}; padding: {px(18)}px;
            }}
            QLabel#heading {{ font-size: {px(TITLE_TEXT)}px; font-weight: 600; color: {theme.text}; }}
            QLabel#coming {{ font-size: {px(TITLE_TEXT)}px; font-weight: 600; color: {theme.accent}; }}
            QLabel#text {{ font-size: {px(_PRESS_TEXT)}px; color: {theme.text}; }}
        """)
        self._rows.setContentsMargins(*map(px, (MARGIN, 12, MARGIN, 12)))
        self._rows.setSpacing(px(12))
        self._presses.setContentsMargins(*[px(MARGIN)] * 4)
        self._options.set_look(look)
        self._navigation.set_look(look)

    @Slot()
    def _on_changed(self) -> None:
        parts = self._parts
        if not parts.workspace.lent:
            return
        player, scene, coming = parts.player, parts.session.plan.scene, parts.player.coming
        self._title.setText(scene.title or f"Scene {parts.document.index + 1}")
        if self._notes.property("shown") != scene.notes:
            self._notes.setProperty("shown", scene.notes)
            self._notes.setPlainText(scene.notes)
        self._options.setVisible(scene.side_view is not None)
        self._blank.setChecked(blank := not parts.presenting.blank.isHidden())
        self._place.setText(f"On the stage: press {player.index + 1} of {len(player.presses)}")
        self._now.setText("The screen is blank." if blank else player.caption.text)
        words = (
            "brings the picture back"
            if blank
            else coming.description
            if coming
            else "nothing: this is the end"
        )
        self._coming.setText(words[0].upper() + words[1:])
        self._coming_text.setText(
            coming.text if coming and not blank and coming.text != player.press.text else ""
        )

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange(self._settings)

    @guarded
    def closeEvent(self, event: QCloseEvent) -> None:
        self._parts.presenting.stop()
