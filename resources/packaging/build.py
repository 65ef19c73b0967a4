"""Builds the executable into dist/, packs it, and proves what was packed."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from resources.packaging.contents import ROOT
from resources.packaging.proof import prove_executable, proving_ground
from sgdviz import __version__

DIST = ROOT / "dist"
MOST_MEGABYTES = 60
# It cannot be packed with xz as the archive is, and Qt for Linux brings 13 MB of ICU's tables.
_MOST_MEGABYTES_OF_LINUX_SINGLE_FILE = 80
_HERE = Path(__file__).parent
_SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
ARCHIVE_STEM = f"sgdviz-{__version__}-{_SYSTEM}-{platform.machine().lower()}"


def freeze(recipe: list[str], target: Path, work: Path) -> None:
    options = ["--noconfirm", "--clean", "--log-level=WARN", f"--distpath={target}", f"--workpath={work}"]
    subprocess.run([sys.executable, "-m", "PyInstaller", *options, *recipe], cwd=ROOT, check=True)


def _pack() -> Path:
    """Each in a form that keeps the links which its system's build relies on."""
    if sys.platform == "win32":
        archive = Path(shutil.make_archive(str(DIST / ARCHIVE_STEM), "zip", DIST, "sgdviz"))
    elif sys.platform == "darwin":
        archive, volume = DIST / f"{ARCHIVE_STEM}.dmg", ROOT / "build" / "volume"
        shutil.rmtree(volume, ignore_errors=True)
        shutil.copytree(DIST / "sgdviz.app", volume / "sgdviz.app", symlinks=True)
        (volume / "Applications").symlink_to("/Applications")
        options = ["-ov", "-format", "ULMO", "-fs", "HFS+", "-volname", "sgdviz", "-srcfolder", str(volume)]
        subprocess.run(["hdiutil", "create", *options, archive], check=True)
    else:
        archive = DIST / f"{ARCHIVE_STEM}.tar.xz"
        shutil.copy(_HERE / "add-to-menu.sh", DIST / "sgdviz")
        shutil.copy(_HERE / "sgdviz.desktop", DIST / "sgdviz" / "_internal")
        tar = [
            "tar",
            "--owner=0",
            "--group=0",
            "--mode=go+rX",
            "-C",
            str(DIST),
            "-cJf",
            str(archive),
            "sgdviz",
        ]
        subprocess.run(tar, check=True, env=os.environ | {"XZ_OPT": "--threads=0"})
    return archive


def _unpack(archive: Path, folder: Path) -> Path:
    """Returns the program."""
    if sys.platform == "win32":
        shutil.unpack_archive(archive, folder)
        program = "sgdviz/sgdviz.com"
    elif sys.platform == "darwin":
        shutil.copytree(DIST / "sgdviz.app", folder / "sgdviz.app", symlinks=True)
        program = "sgdviz.app/Contents/MacOS/sgdviz"
    else:
        subprocess.run(["tar", "-xf", archive, "-C", folder], check=True)
        program = "sgdviz/sgdviz"
    return folder / program


def main() -> None:
    parser = argparse.ArgumentParser("python dev.py build", description=__doc__)
    parser.add_argument("--onefile", action="store_true", help="a single file, in dist/onefile/")
    onefile = parser.parse_args().onefile
    print("Building the executable.", flush=True)
    spec = str(_HERE / "sgdviz.spec")
    with proving_ground() as ground:
        if onefile:
            freeze([spec, "--", "--onefile"], DIST / "onefile", ROOT / "build" / "onefile")
            result = DIST / "onefile" / ("sgdviz.exe" if sys.platform == "win32" else "sgdviz")
            program = Path(shutil.copy(result, ground))
        else:
            freeze([spec], DIST, ROOT / "build")
            result = _pack()
            program = _unpack(result, ground)
        size = result.stat().st_size / 1e6
        print(f"{result.relative_to(ROOT)}: {size:.1f} MB", flush=True)
        most = _MOST_MEGABYTES_OF_LINUX_SINGLE_FILE if onefile and _SYSTEM == "linux" else MOST_MEGABYTES
        if size > most:
            raise SystemExit(f"It must be at most {most} MB.")
        prove_executable(program, ground)


if __name__ == "__main__":
    main()
