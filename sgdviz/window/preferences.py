"""The user's own folders and preferences. Neither has to exist, be writable or make sense."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QStandardPaths

from sgdviz.drawing.theme import THEMES

ZOOMS = (0.8, 0.9, 1.0, 1.1, 1.2)
_MOST_RECENT = 8


def data_folder() -> Path:
    return Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation), "sgdviz"
    )


class Preferences:
    def __init__(self) -> None:
        folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericConfigLocation)
        self._settings = QSettings(f"{folder}/sgdviz/sgdviz.ini", QSettings.Format.IniFormat)

    def keep(self, name: str, value: object) -> None:
        self._settings.setValue(name, value)
        self._settings.sync()

    @property
    def theme(self) -> str:
        return next((name for name in THEMES if name == self._settings.value("theme")), "light")

    @property
    def zoom(self) -> float:
        return next((zoom for zoom in ZOOMS if str(zoom) == str(self._settings.value("zoom"))), 1.0)

    @property
    def screen(self) -> str:
        return str(self._settings.value("screen"))

    @property
    def geometry(self) -> QByteArray:
        value = self._settings.value("geometry")
        return value if isinstance(value, QByteArray) else QByteArray()

    @property
    def recent(self) -> list[Path]:
        value = self._settings.value("recent")
        return [
            Path(each)
            for each in (value if isinstance(value, list) else [value])
            if each and isinstance(each, str)
        ]

    @property
    def folder(self) -> str:
        """Where file dialogs begin: beside the latest file."""
        return next((str(path.parent) for path in self.recent), "")

    def add_recent(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.recent])
        self.keep("recent", [str(each) for each in paths][:_MOST_RECENT])
