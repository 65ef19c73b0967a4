"""Run, test, check, time or build sgdviz. Each command does its own set-up and needs only Python.

python dev.py run [arguments]      open the window, or run `table` or `export`
python dev.py test [arguments]     pytest
python dev.py check                lint, format, types and import contracts
python dev.py bench [topics]       timings beside their baselines
python dev.py build [--onefile]    the executable, in dist/
python dev.py wine COMMAND         run, test or build the Windows version, on Debian
"""

import os
import shutil
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PINS = ROOT / "requirements.txt"

# What Qt's wheel expects of Debian and Ubuntu, by each package's library.
QT_LIBRARIES = {
    "libdbus-1-3": "libdbus-1.so.3",
    "libegl1": "libEGL.so.1",
    "libfontconfig1": "libfontconfig.so.1",
    "libgl1": "libGL.so.1",
    "libglib2.0-0": "libglib-2.0.so.0",
    "libwayland-cursor0": "libwayland-cursor.so.0",
    "libx11-xcb1": "libX11-xcb.so.1",
    "libxcb-cursor0": "libxcb-cursor.so.0",
    "libxcb-icccm4": "libxcb-icccm.so.4",
    "libxcb-keysyms1": "libxcb-keysyms.so.1",
    "libxcb-randr0": "libxcb-randr.so.0",
    "libxcb-shape0": "libxcb-shape.so.0",
    "libxcb-sync1": "libxcb-sync.so.1",
    "libxcb-xfixes0": "libxcb-xfixes.so.0",
    "libxkbcommon-x11-0": "libxkbcommon-x11.so.0",
}
# For real windows, by each package's program.
DESKTOP = {"xvfb": "Xvfb", "openbox": "openbox", "xdotool": "xdotool"}
PROGRAMS = {
    "test": DESKTOP,
    "bench": DESKTOP,
    "build": DESKTOP | {"binutils": "objdump", "xz-utils": "xz"},
    "wine": DESKTOP
    | {"wine": "wine", "wine64": "wineserver", "binutils-mingw-w64-x86-64": "x86_64-w64-mingw32-ld"},
}
STEPS = {
    "run": [[str(ROOT / "main.py")]],
    "test": [["-m", "pytest"]],
    "check": [
        ["-m", "ruff", "check"],
        ["-m", "ruff", "format", "--check"],
        ["-m", "mypy"],
        ["-c", "from importlinter.cli import lint_imports_command as lint; lint()"],
    ],
    "bench": [["-m", "tests.benchmarks"]],
    "build": [["-m", "resources.packaging.build"]],
    "wine": [["-m", "resources.packaging.wine"]],
}


def missing_system_packages(command: str) -> list[str]:
    if sys.platform != "linux" or not shutil.which("apt-get"):
        return []
    known = subprocess.run(["/sbin/ldconfig", "-p"], capture_output=True, text=True).stdout.split()
    missing = [package for package, library in QT_LIBRARIES.items() if library not in known]
    missing += [package for package, name in PROGRAMS.get(command, {}).items() if not shutil.which(name)]
    # Debian's own Python comes without the means to put pip into an environment, or itself into a build.
    python = f"python3.{sys.version_info.minor}"
    if not find_spec("ensurepip"):
        missing.append(f"{python}-venv")
    if command == "build" and sys.base_prefix == "/usr" and f"lib{python}.so.1.0" not in known:
        missing.append(f"lib{python}")
    return missing


def set_up_system(command: str) -> None:
    missing = missing_system_packages(command)
    if not missing:
        return
    install = ["apt-get", "install", "-y", "--no-install-recommends", *missing]
    if sys.platform == "linux" and os.geteuid() == 0:
        for words in (["apt-get", "update"], install):
            quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
            subprocess.run(words, check=True, stdout=sys.stderr, env=quiet)
    else:
        # Not fatal: `table`, Wayland and most tests manage without some of them.
        print("Some system packages are missing. Install them with:", file=sys.stderr)
        print("    sudo apt-get update && sudo", *install, file=sys.stderr)


def set_up_python(command: str) -> None:
    """`run` gets only the app's own libraries, so that a newcomer does not wait for the tools."""
    import tomllib

    libraries = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    wanted = "\n".join([PINS.read_text("utf-8"), *libraries])
    stamp = VENV / ("has-libraries" if command == "run" else "has-tools")
    current = [each for each in VENV.glob("has-*") if PYTHON.exists() and each.read_text("utf-8") == wanted]
    if stamp in current or VENV / "has-tools" in current:
        return
    print(f"Setting up {VENV} from {PINS.name}. This happens once.", file=sys.stderr)
    if not current:
        subprocess.run([sys.executable, "-m", "venv", "--clear", VENV], check=True, stdout=sys.stderr)
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if command != "run":
        subprocess.run([*install, "-r", PINS], check=True, stdout=sys.stderr)
    elif subprocess.call([*install, "-c", PINS, *libraries], stdout=sys.stderr):
        # The pinned Qt has no wheel for an older macOS or glibc. Tests and builds keep to the pins.
        print("The pinned versions did not install. Trying others that sgdviz allows.", file=sys.stderr)
        subprocess.run([*install, "--prefer-binary", *libraries], check=True, stdout=sys.stderr)
    stamp.write_text(wanted, "utf-8")


def main(command: str = "", *arguments: str) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"sgdviz needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if command not in STEPS or (command == "check" and arguments):
        print(__doc__)
        return 0 if command in ("-h", "--help") else 2
    # Wine has a .venv of its own.
    python = Path(sys.executable) if command == "wine" else PYTHON
    try:
        set_up_system(command)
        if command != "wine":
            set_up_python(command)
    except subprocess.CalledProcessError as error:
        sys.exit(f"The set-up failed at: {' '.join(map(str, error.cmd))}")
    # `run` stays in the caller's folder, so that relative paths mean what they seem to.
    folder = None if command == "run" else ROOT
    # Ctrl+C reaches the child as well, which ends in its own way.
    signal.signal(signal.SIGINT, lambda *_: None)
    codes = [subprocess.call([python, *step, *arguments], cwd=folder) for step in STEPS[command]]
    return next(filter(None, codes), 0)


if __name__ == "__main__":
    raise SystemExit(main(*sys.argv[1:]))
