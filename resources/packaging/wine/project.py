"""A copy of the checkout for Windows, which needs a .venv, a build folder and wheels of its own."""

import os
import shutil
import subprocess
import venv
from pathlib import Path

from resources.packaging.wine.home import PYTHON_VERSION, WHEELS, keep_current


def copy_checkout(checkout: Path, copy: Path) -> None:
    """As it is now, committed or not. What git ignores is neither copied nor removed."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    listed = os.fsdecode(subprocess.check_output(listing, cwd=checkout)).split("\0")
    names = {name for name in listed if (checkout / name).is_file()}
    record = copy / "copied-files"
    for gone in set(record.read_text("utf-8").splitlines() if record.exists() else ()) - names:
        (copy / gone).unlink(missing_ok=True)
    for name in names:
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(checkout / name, copy / name)
    record.write_text("\n".join(sorted(names)), "utf-8")


def fetch_wheels(pins: Path) -> None:
    """With Linux's pip, which knows the user's index and certificates."""
    # pip would judge the markers for Linux, so all is fetched, and Windows' own pip judges them.
    wanted = [line.partition(";")[0].strip() for line in pins.read_text("utf-8").splitlines()]

    def fetch() -> None:
        venv.create(WHEELS / "pip", with_pip=True)
        pip = [str(WHEELS / "pip/bin/pip"), "--quiet", "--disable-pip-version-check"]
        windows = ["--platform=win_amd64", f"--python-version={PYTHON_VERSION}"]
        subprocess.run([*pip, "download", "--no-deps", *windows, *wanted], cwd=WHEELS, check=True)
        for source in WHEELS.glob("*.tar.gz"):
            subprocess.run([*pip, "wheel", "--no-deps", source], cwd=WHEELS, check=True)

    keep_current(WHEELS, "\n".join([PYTHON_VERSION, *wanted]), fetch)
