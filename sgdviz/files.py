"""Finding the bundled resources, and writing files so that a failure loses nothing."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def resource(*parts: str) -> Path:
    """The wheel and the executable hold resources inside the package; a checkout holds them beside it."""
    package = Path(__file__).resolve().parent
    inside = package / "resources"
    return (inside if inside.is_dir() else package.parent / "resources").joinpath(*parts)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to write to. It takes the target's place if the block ends well, and vanishes if not."""
    target = target.resolve()
    with tempfile.TemporaryDirectory(prefix=".sgdviz-", dir=target.parent) as folder:
        draft = Path(folder, target.name)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)


def decode(content: bytes) -> str | None:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252; None if it is none of these."""
    from charset_normalizer import from_bytes

    # Tables and lessons are no prose, so no reading is dropped for looking messy, and UTF-8 goes first:
    # by its looks alone, 1/√B is taken for Windows-1252.
    readings = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1000)
    decoded = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    return None if decoded is None else str(decoded)
