"""The name, version and icon by which Windows and macOS know the executable."""

from pathlib import Path

from sgdviz import __version__
from sgdviz.cli.commands import NO_TERMINAL
from sgdviz.files import resource

_ICON_PIXELS = 1024
_DOCUMENTS = (
    ("Lesson", "Editor", ["toml"]),
    ("Table", "Viewer", ["csv", "tsv", "txt", "dat", "data", "xlsx", "xls", "ods"]),
)

MACOS_PROPERTIES = {
    # As an alternate it is offered under Open With and takes drops, but claims nobody's double click.
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": name,
            "CFBundleTypeRole": role,
            "CFBundleTypeExtensions": suffixes,
            "LSHandlerRank": "Alternate",
        }
        for name, role, suffixes in _DOCUMENTS
    ],
    "CFBundleVersion": __version__,
    "LSApplicationCategoryType": "public.app-category.education",
    # Only a start from Finder or the Dock gets these variables.
    "LSEnvironment": {NO_TERMINAL: "1"},
    # That of the pinned Qt.
    "LSMinimumSystemVersion": "14.0",
    "NSHighResolutionCapable": True,
}


def icon(folder: Path) -> Path:
    """A PNG, from which PyInstaller makes each system's own format."""
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader = QImageReader(str(resource("icons", "sgdviz.svg")))
    reader.setScaledSize(QSize(_ICON_PIXELS, _ICON_PIXELS))
    target = folder / "sgdviz.png"
    if not reader.read().save(str(target)):
        raise SystemExit(f"The icon could not be made: {reader.errorString()}")
    return target


def windows_version() -> object:
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, __version__.split(".")[:3]), 0)
    texts = dict.fromkeys(("ProductName", "FileDescription"), "sgdviz")
    texts |= dict.fromkeys(("ProductVersion", "FileVersion"), __version__)
    # 0409 and 04B0 stand for English and Unicode.
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in texts.items()])
    language = info.VarStruct("Translation", [0x0409, 0x04B0])
    return info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), info.VarFileInfo([language])]
    )
