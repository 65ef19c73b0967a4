# The one recipe for Linux, Windows and macOS. `python dev.py build` runs it, from the project's folder.
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF

from resources.packaging import contents, identity, licences
from sgdviz import __version__

onefile = "--onefile" in sys.argv
work = Path(CONF["workpath"])

analysis = Analysis(
    [str(contents.ROOT / "main.py")],
    datas=contents.resources(),
    hiddenimports=contents.hidden_imports(),
    excludes=contents.EXCLUDED_MODULES,
)
files = contents.trimmed([*analysis.binaries, *analysis.datas])
files += licences.written([*files, *analysis.pure, *analysis.scripts], work / "licences")
files = contents.without_debug_symbols(files, work / "stripped")

code = [PYZ(analysis.pure), analysis.scripts]
looks = {"upx": False, "exclude_binaries": not onefile}
if sys.platform != "linux":
    looks["icon"] = str(identity.icon(work))
if sys.platform == "win32":
    looks["version"] = identity.windows_version()

if onefile:
    EXE(*code, files, name="sgdviz", console=sys.platform != "win32", **looks)
else:
    programs = [EXE(*code, name="sgdviz", console=False, **looks)]
    if sys.platform == "win32":
        programs.append(EXE(*code, name="sgdviz-console", console=True, **looks))
    folder = COLLECT(*programs, files, name="sgdviz", upx=False)
    if sys.platform == "win32":
        # A Windows program either has a console or not. Shells prefer .com, and a double click gets .exe.
        Path(folder.name, "sgdviz-console.exe").rename(Path(folder.name, "sgdviz.com"))
    if sys.platform == "darwin":
        BUNDLE(
            folder,
            name="sgdviz.app",
            icon=looks["icon"],
            version=__version__,
            bundle_identifier="sgdviz",
            info_plist=identity.MACOS_PROPERTIES,
        )
