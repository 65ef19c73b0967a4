"""Finding the bundled resources, and replacing files so that nothing of the user's is lost."""

import os
import shutil
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

_WINDOWS_RETRIES = 20


class ForceNeededError(ValueError):
    """The file could be replaced, but only if the user insists."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"{reason}; choose another name, or replace it with --force")
        self.reason = reason


@dataclass(frozen=True)
class Target:
    """A path that is to be written, and the rules for replacing a file that is already there."""

    path: Path
    inputs: tuple[Path, ...] = ()
    """Files that the lesson reads. They are never replaced, under any name."""
    objection: Callable[[Path], str | None] | None = None
    """Looks at the existing file and says why it should be kept, in words that follow its name."""
    force: bool = False
    """Overrides the objection and write protection."""

    def check(self) -> None:
        """Raises ValueError unless the path may be written."""
        name, path = one_line(self.path), Path(os.path.realpath(self.path))
        if not path.parent.is_dir():
            raise ValueError(f"there is no folder {one_line(path.parent)}")
        if any(same_file(path, each) for each in self.inputs):
            raise ValueError(f"{name} is a file that the lesson reads; choose another name")
        if os.path.lexists(path) and not path.is_file():
            raise ValueError(f"{name} is {'a folder' if path.is_dir() else 'not an ordinary file'}")
        if not os.access(path.parent, os.W_OK):
            raise ValueError(f"the folder {one_line(path.parent)} is read-only")
        if self.force or not path.exists():
            return
        # An administrator has access to every file, so the mode is looked at too.
        if not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
            raise ForceNeededError(f"{name} is write-protected")
        if self.objection and path.stat().st_size and (reason := self.objection(path)):
            raise ForceNeededError(f"{name} {reason}")


def resource(*parts: str) -> Path:
    """The wheel and the executable hold resources inside the package; a checkout holds them beside it."""
    package = Path(__file__).resolve().parent
    inside = package / "resources"
    return (inside if inside.is_dir() else package.parent / "resources").joinpath(*parts)


@contextmanager
def replacing(target: Target) -> Iterator[Path]:
    """A path to write to. It takes the target's place if the block ends well, and vanishes if not.

    Every file of the user's is written through this. It follows links and keeps the old file's mode.
    """
    target.check()
    path = target.path.resolve()
    with scratch_folder(path.parent) as folder:
        draft = folder / target.path.name
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        # Writing can take minutes, in which the file may have appeared or changed.
        target.check()
        if not path.is_file():
            draft.replace(path)
        elif os.name == "nt":
            _replace_on_windows(draft, path)
        else:
            shutil.copymode(path, draft)
            draft.replace(path)


def _replace_on_windows(draft: Path, path: Path) -> None:
    """Windows neither replaces nor removes a write-protected file, so the protection is put back last."""
    mode = path.stat().st_mode
    path.chmod(stat.S_IWRITE)
    try:
        # Nor does it replace an open one, and virus scanners and sync programs open files for a moment.
        for _ in range(_WINDOWS_RETRIES):
            with suppress(PermissionError):
                draft.replace(path)
                return
            time.sleep(0.05)
        draft.replace(path)
    finally:
        path.chmod(mode)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A new folder that vanishes with all that is in it.

    Not by `tempfile`, which on Windows tries for hours in a folder that forbids it, and hides what is
    written there from every other user, even once it has been moved out.
    """
    folder = parent / f".sgdviz-{os.urandom(6).hex()}"
    folder.mkdir(0o777 if os.name == "nt" else 0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def same_file(one: Path, other: Path) -> bool:
    """Whether both paths lead to one file, which need not exist yet."""
    try:
        return one.samefile(other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)


def one_line(path: Path) -> str:
    return " ".join(str(path).splitlines())


def decode(content: bytes) -> str | None:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252; None if it is none of these."""
    from charset_normalizer import from_bytes

    # Tables and lessons are no prose, so no reading is dropped for looking messy, and UTF-8 goes first:
    # by its looks alone, 1/√B is taken for Windows-1252.
    readings = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1000)
    decoded = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    return None if decoded is None else str(decoded)
