"""How commands become menus and shortcuts."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

Key = str | QKeySequence.StandardKey


@dataclass(frozen=True)
class Command:
    """One menu entry, with its keys."""

    text: str
    act: Callable[[], object]
    keys: tuple[Key, ...] = ()
    checked: Callable[[], bool] | None = None
    repeats: bool = False
    """Whether holding the key down repeats it."""
    presenting_keys: tuple[str, ...] = ()
    """Further keys while presenting. Other commands give them up for that time."""


@dataclass(frozen=True)
class Listing:
    """A submenu whose entries are found each time that it opens."""

    text: str
    entries: Callable[[], list[tuple[str, Callable[[], object]]]]


Menus = dict[str, list[Command | Listing | None]]


def install(window: QMainWindow, menus: Menus) -> Callable[[bool], None]:
    """Returns a function that binds the keys anew when presenting begins (True) or ends."""
    actions: list[tuple[Command, QAction]] = []
    for title, entries in menus.items():
        menu = window.menuBar().addMenu(title)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Listing):
                _add_listing(menu, entry)
            else:
                actions.append((entry, _add_command(menu, entry)))
    # On the window too, so that the keys still work when presenting hides the menus.
    window.addActions([action for _, action in actions])

    def bind(presenting: bool) -> None:
        for command, action in actions:
            action.setShortcuts(bindings(while_presenting(command, menus) if presenting else command))

    bind(False)
    return bind


def while_presenting(command: Command, menus: Menus) -> Command:
    """The command with the keys that it has then."""
    others = (each for entries in menus.values() for each in entries if isinstance(each, Command))
    taken = {key for each in others for key in each.presenting_keys}
    return replace(
        command, keys=(*(key for key in command.keys if key not in taken), *command.presenting_keys)
    )


def _add_command(menu: QMenu, command: Command) -> QAction:
    action = menu.addAction(command.text)
    action.setAutoRepeat(command.repeats)
    action.setMenuRole(_ROLES.get(command.text, QAction.MenuRole.NoRole))
    action.triggered.connect(lambda: command.act())
    if checked := command.checked:
        action.setCheckable(True)
        menu.aboutToShow.connect(lambda: action.setChecked(checked()))
    return action


def _add_listing(menu: QMenu, listing: Listing) -> None:
    submenu = menu.addMenu(listing.text)

    def fill() -> None:
        submenu.clear()
        for text, act in listing.entries():
            submenu.addAction(text.replace("&", "&&"), act)
        if submenu.isEmpty():
            submenu.addAction("None").setEnabled(False)

    submenu.aboutToShow.connect(fill)


def bindings(command: Command) -> list[QKeySequence]:
    """Without repeats, since Qt ignores a key that is bound twice."""
    found = [
        binding
        for key in command.keys
        for binding in ([QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key))
    ]
    return list({binding.toString(): binding for binding in found}.values())


_ROLES = {"&Quit": QAction.MenuRole.QuitRole, "&About sgdviz": QAction.MenuRole.AboutRole}
