"""What goes into the executable, and what stays out."""

import subprocess
import sys
import tomllib
from fnmatch import fnmatch
from pathlib import Path, PurePath

ROOT = Path(__file__).resolve().parents[2]

Entry = tuple[str, str, str]
"""PyInstaller's name inside the executable, source, and kind."""

EXCLUDED_MODULES = [
    # The video extra weighs more than all the rest, and its encoder is under the GPL, as is readline.
    *("av", "readline"),
    # Libraries reach for these if they happen to be installed.
    *("matplotlib", "scipy", "pandas", "yaml", "setuptools", "pkg_resources", "pytest", "hypothesis"),
    *("defusedxml", "mypy", "rich", "pygments", "numpy.f2py", "numpy.testing"),
    *("tkinter", "sqlite3", "curses", "ssl", "_ssl", "_hashlib", "PySide6.QtNetwork"),
    # Pillow only writes GIFs and PNGs.
    *("PIL._avif", "PIL._webp", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk", "PIL.ImageQt"),
]
# Naming those that stay keeps out GTK and the GPL-only Virtual Keyboard, whatever a new Qt adds.
_QT_PLUGINS = (
    *(f"platforms/*q{name}*" for name in ("xcb", "wayland", "windows", "cocoa", "offscreen")),
    *("iconengines/*", "imageformats/*qsvg.*", "platformthemes/*portal*"),
    *("platforminputcontexts/*compose*", "platforminputcontexts/*ibus*"),
    *("wayland-decoration-client/*", "wayland-shell-integration/*xdg-shell*"),
)
_UNUSED = (
    *("PySide6/*translations/*", "PySide6/*VirtualKeyboard*", "PySide6/opengl32sw.dll"),
    "PySide6/Qt6Network.dll",
    *("PySide6/*Qt*Qml*", "PySide6/*Qt*Quick*", "pyqtgraph/colors/maps/*", "pyqtgraph/icons/peegee/*"),
)
_GLIBC = (
    "ld-linux*",
    "linux-vdso*",
    "lib[cm].so*",
    "libdl.so*",
    "libpthread.so*",
    "librt.so*",
    "libutil.so*",
    "libresolv.so*",
)


def resources() -> list[tuple[str, str]]:
    """The same as the wheel's, in the same place."""
    hatch = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]
    included = hatch["build"]["targets"]["wheel"]["force-include"]
    return [(str(ROOT / source), target) for source, target in included.items()]


def hidden_imports() -> list[str]:
    return ["PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets"]


def is_wanted(name: str) -> bool:
    name = PurePath(name).as_posix()
    if name.startswith("PySide6/") and "/plugins/" in name:
        return _matches(name.partition("/plugins/")[2], _QT_PLUGINS)
    return not _matches(name, _UNUSED)


def trimmed(entries: list[Entry]) -> list[Entry]:
    entries = [
        (name, source, kind)
        for name, source, kind in entries
        if is_wanted(name) and (kind != "SYMLINK" or is_wanted(source))
    ]
    return _with_exactly_their_libraries(entries) if sys.platform == "linux" else entries


def _with_exactly_their_libraries(entries: list[Entry]) -> list[Entry]:
    """Drops what only the unwanted plugins needed, and carries everything else but glibc.

    PyInstaller leaves libGL, libxcb and libwayland to the system for the sake of graphics drivers.
    With no OpenGL plugin, no driver is ever loaded.
    """
    from PyInstaller.depend.bindepend import get_imports

    loaded = {
        (name, source, kind)
        for name, source, kind in entries
        if kind == "EXTENSION" or (kind == "BINARY" and _matches(name, ("*/plugins/*", "libpython*")))
    }
    needed: dict[str, str | None] = {}
    for _, source, _ in loaded:
        for library, path in get_imports(source):
            needed[Path(library).name] = needed.get(Path(library).name) or path
    kept = [
        entry for entry in entries if entry in loaded or entry[2] == "DATA" or Path(entry[0]).name in needed
    ]
    present = {Path(name).name for name, _, _ in kept}
    for library, path in sorted(needed.items()):
        if library not in present and not _matches(library, _GLIBC):
            if path is None:
                raise SystemExit(f"The executable must carry {library}, which is not installed here.")
            kept.append((library, path, "BINARY"))
    return kept


def without_debug_symbols(entries: list[Entry], folder: Path) -> list[Entry]:
    """Only Python's own files: wheels come stripped, and stripping their patched libraries breaks them."""
    if sys.platform != "linux":
        return entries
    folder.mkdir(exist_ok=True)
    result = []
    for name, source, kind in entries:
        if kind in ("BINARY", "EXTENSION") and _matches(source, ("*/libpython*", "*/lib-dynload/*")):
            stripped = str(folder / Path(source).name)
            subprocess.run(["strip", "--strip-debug", "-o", stripped, source], check=True)
            source = stripped
        result.append((name, source, kind))
    return result


def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)
