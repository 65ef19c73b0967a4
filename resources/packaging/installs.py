"""Proves `pip install` of a built wheel, and of the last commit's git URL, each in a fresh environment."""

import os
import subprocess
import sys
import venv
from pathlib import Path
from zipfile import ZipFile

from resources.packaging.contents import ROOT
from resources.packaging.proof import prove_installed, proving_ground
from resources.packaging.trial import require

_PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")


def _built_wheel(folder: Path) -> Path:
    subprocess.run([*_PIP, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    wheel = next(folder.glob("*.whl"))
    with ZipFile(wheel) as archive:
        names = set(archive.namelist())
    shipped = (file for file in ROOT.glob("resources/*/*") if file.parent.name != "packaging")
    wanted = {"sgdviz/py.typed", *(f"sgdviz/{file.relative_to(ROOT).as_posix()}" for file in shipped)}
    require(wanted <= names, f"The wheel lacks {sorted(wanted - names)}.")
    require(not any("packaging" in name for name in names), "The wheel holds the build's own files.")
    return wheel


def _prove_install(source: str, folder: Path) -> None:
    print(f"Installing {source}", flush=True)
    venv.create(folder, symlinks=os.name != "nt")
    # Pinned, so that another project's new release cannot fail an unrelated change.
    install = ["install", "--no-compile", "--constraint", str(ROOT / "requirements.txt"), source]
    subprocess.run([*_PIP, "--python", folder, *install], check=True)
    prove_installed(folder / ("Scripts/sgdviz.exe" if os.name == "nt" else "bin/sgdviz"))


def main() -> None:
    with proving_ground() as ground:
        _prove_install(str(_built_wheel(ground)), ground / "from wheel")
        _prove_install(f"git+{ROOT.as_uri()}", ground / "from git")


if __name__ == "__main__":
    main()
