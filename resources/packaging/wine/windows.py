"""Sets up a Wine prefix with a Windows Python, and adds what Windows 10 has and Wine 8 lacks."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from resources.packaging.wine.home import (
    PREFIX,
    PYTHON,
    PYTHON_VERSION,
    WINDOWS,
    keep_current,
    wine,
    wine_environment,
)

_ICU_VERSION = 78
_ICU = WINDOWS / "icu"
_SYSTEM = PREFIX / "drive_c" / "windows" / "system32"
_BINUTILS = "x86_64-w64-mingw32-"
_COLOUR_PROFILE_FUNCTIONS = (
    "OpenColorProfileW",
    "CloseColorProfile",
    "GetColorProfileFromHandle",
    "WcsCreateIccProfile",
)


def set_up_windows() -> None:
    keep_current(WINDOWS, PYTHON_VERSION + Path(__file__).read_text("utf-8"), _make)


def _make() -> None:
    _from_conda_forge(PYTHON, f"python={PYTHON_VERSION}")
    _from_conda_forge(_ICU, "--no-deps", f"icu={_ICU_VERSION}")
    _make_prefix()
    # NumPy calls C functions for complex numbers that only Microsoft's runtime has.
    _install(PYTHON / "ucrtbase.dll")
    _add_icu()
    _add_colour_profiles()
    # Rust, in which the workbook reader is written, takes its random bytes from here.
    _link("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})


def _from_conda_forge(folder: Path, *packages: str) -> None:
    if not shutil.which("micromamba"):
        raise SystemExit("The Windows Python comes from conda-forge. Install micromamba to fetch it.")
    options = ["--quiet", "--yes", "--platform=win-64", "--channel=conda-forge", f"--prefix={folder}"]
    as_windows_10 = os.environ | {"CONDA_OVERRIDE_WIN": "10"}
    subprocess.run(["micromamba", "create", *options, *packages], env=as_windows_10, check=True)


def _make_prefix() -> None:
    no_screen = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    # The registry also reaches the proof's programs, which start with an empty environment.
    overrides = r"HKCU\Software\Wine\DllOverrides"
    for words in (
        ["wineboot", "--init"],
        ["winecfg", "-v", "win10"],
        *(
            ["reg", "add", overrides, "/v", dll, "/d", "native,builtin", "/f"]
            for dll in ("ucrtbase", "mscms")
        ),
    ):
        if status := wine(*words, outer=no_screen):
            raise subprocess.CalledProcessError(status, ["wine", *words])
    subprocess.run(["wineserver", "--wait"], env=wine_environment(no_screen), check=True)


def _add_icu() -> None:
    """Qt converts text with the ICU of Windows, whose names carry no version."""
    common = _ICU / "Library" / "bin" / f"icuuc{_ICU_VERSION}.dll"
    _install(common)
    _install(common.with_name(f"icudt{_ICU_VERSION}.dll"))
    listing = subprocess.check_output([f"{_BINUTILS}objdump", "--private-headers", common], text=True)
    converters = re.findall(rf"\b(ucnv_\w+)_{_ICU_VERSION}$", listing, re.IGNORECASE | re.MULTILINE)
    _link("icuuc", {name: f"{common.stem}.{name}_{_ICU_VERSION}" for name in converters})


def _add_colour_profiles() -> None:
    """Qt finds no screen unless it can ask for a colour profile. These answer that there is none."""
    code = WINDOWS / "return_zero.o"
    assembly = ".globl return_zero\nreturn_zero:\n  xor %eax, %eax\n  ret\n"
    subprocess.run([f"{_BINUTILS}as", "-o", code], input=assembly, text=True, check=True)
    _link("mscms", dict.fromkeys(_COLOUR_PROFILE_FUNCTIONS, "return_zero"), code)


def _link(name: str, exports: dict[str, str], *code: Path) -> None:
    """Installs a library whose functions are other names for those in `code` or in another library."""
    library, definition = WINDOWS / f"{name}.dll", WINDOWS / f"{name}.def"
    lines = [f"LIBRARY {library.name}", "EXPORTS", *(f"{new} = {old}" for new, old in exports.items())]
    definition.write_text("\n".join(lines) + "\n", "ascii")
    subprocess.run([f"{_BINUTILS}ld", "--shared", "--entry=0", "-o", library, definition, *code], check=True)
    _install(library)


def _install(library: Path) -> None:
    # Wine's file may be a link into its own installation, which must not be written through.
    (_SYSTEM / library.name).unlink(missing_ok=True)
    shutil.copy(library, _SYSTEM)
