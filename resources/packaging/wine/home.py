"""The folder that holds Wine's Windows, and the way to run a program in it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
HOME = Path(os.environ.get("SGDVIZ_WINE") or _CACHE / "sgdviz-wine").resolve()
WINDOWS = HOME / "windows"
PREFIX = WINDOWS / "prefix"
PYTHON = WINDOWS / "python"
WHEELS = HOME / "wheels"
PROJECT = HOME / "project"
PYTHON_VERSION = "3.11"

# These name Linux's files and plugins, which mean nothing to a Windows program.
_LINUX_ONLY = ("PIP_", "PYTHON", "QT_", "VIRTUAL_ENV", "XDG_")


@contextmanager
def sole_use() -> Iterator[None]:
    """A second command would replace the files under the first one."""
    import fcntl

    HOME.mkdir(parents=True, exist_ok=True)
    with (HOME / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise SystemExit(f"Another command is using {HOME}. Wait for it, or set SGDVIZ_WINE.") from None
        yield


def keep_current(folder: Path, recipe: str, make: Callable[[], None]) -> None:
    """Makes the folder anew, unless it was last finished from this recipe."""
    stamp = folder / "made-from"
    if stamp.exists() and stamp.read_text("utf-8") == recipe:
        return
    print(f"Setting up {folder}. This happens once.", file=sys.stderr)
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    make()
    stamp.write_text(recipe, "utf-8")


def wine_environment(outer: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in outer.items() if not name.startswith(_LINUX_ONLY)} | {
        "WINEPREFIX": str(PREFIX),
        "WINEDEBUG": "-all",
        # No offer to download Mono or Gecko, no entry in the user's menu, and no debugger that waits.
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d",
        # Wine reads file names in the locale's encoding.
        "LC_ALL": "C.UTF-8",
        # conda keeps the libraries of Python's own modules here, and PyInstaller must find them.
        "WINEPATH": f"Z:{PYTHON / 'Library' / 'bin'}",
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": f"Z:{WHEELS}",
    }


def wine(*words: str | Path, outer: Mapping[str, str], folder: Path | None = None) -> int:
    """Through a pipe, since Python under Wine cannot start with a Linux file as its output."""
    with subprocess.Popen(
        ["wine", *words],
        cwd=folder,
        env=wine_environment(outer),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as program:
        assert program.stdout
        while said := os.read(program.stdout.fileno(), 65536):
            sys.stdout.buffer.write(said)
            sys.stdout.buffer.flush()
    return program.returncode
