"""The licence texts of all that the executable carries, each from its owner's own metadata."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from pathlib import Path
from typing import Any

from resources.packaging.contents import ROOT, Entry

_LICENCE_FILE = re.compile(r"(^|/)(licenses/|licen[cs]e|copying|notice)", re.IGNORECASE)
# Their wheels hold no licence text; the committed Notice, LGPL and GPL texts are theirs.
_COVERED_BY_NOTICE = ("pyside6_essentials", "shiboken6")
# The second is conda's name for it.
_PYTHON_LICENCES = ("LICENSE.txt", "LICENSE_PYTHON.txt")


def written(entries: list[Entry], folder: Path) -> list[Entry]:
    """Entries for one new text per owner, where the About box looks."""
    # PyInstaller gives "-" as the source of a package that is only a folder.
    sources = {Path(source) for _, source, kind in entries if kind != "SYMLINK" and source != "-"}
    folder.mkdir(exist_ok=True)
    result = []
    for owner, text in sorted(texts_for(sources).items()):
        file = folder / f"{owner}.txt"
        file.write_text(text, "utf-8")
        result.append((f"sgdviz/resources/licences/{file.name}", str(file), "DATA"))
    return result


def texts_for(sources: Iterable[Path]) -> dict[str, str]:
    left = {source.resolve() for source in sources}
    texts = {"Python": _python_text()}
    for wheel in distributions():
        home = Path(str(wheel.locate_file(""))).resolve()
        files = {home / file for file in wheel.files or ()}
        if files & left:
            texts[wheel.name] = _wheel_text(wheel)
            left -= files
    strangers = [each for each in sorted(left) if not each.is_relative_to(ROOT) and not _is_python(each)]
    if not shutil.which("dpkg-query"):
        for stranger in strangers:
            print(f"Check the licence of {stranger} before you pass this build on.", file=sys.stderr)
        return texts
    return texts | {package: _debian_text(package) for package in set(map(_debian_package, strangers))}


def _is_python(file: Path) -> bool:
    # On Linux the base prefix may be all of /usr.
    home = sysconfig.get_path("stdlib") if sys.platform == "linux" else sys.base_prefix
    return file.is_relative_to(Path(home).resolve()) or file.name.startswith("libpython")


def _python_text() -> str:
    folders = (sysconfig.get_path("stdlib"), sys.base_prefix)
    places = [Path(folder, name) for folder in folders for name in _PYTHON_LICENCES]
    found = next(filter(Path.exists, places), None)
    if found is None:
        raise SystemExit(f"Python's licence must go into the executable, but there is no {places[0]}.")
    return _joined(f"Python {sys.version.split()[0]}", [found])


def _wheel_text(wheel: Distribution) -> str:
    metadata = [file for file in wheel.files or () if file.parts[0].endswith(".dist-info")]
    files = [Path(str(file.locate())) for file in metadata if _LICENCE_FILE.search(file.as_posix())]
    lines = [f"{wheel.name} {wheel.version}"]
    if wheel.name.lower() in _COVERED_BY_NOTICE:
        lines.append("Used under the LGPL, version 3: see Notice, LGPL-3.0 and GPL-3.0.")
    elif not files:
        raise SystemExit(f"{wheel.name} goes into the executable, but its wheel has no licence text.")
    else:
        for file in metadata:
            if "sboms" in file.parts and file.suffix == ".json":
                lines += _parts(json.loads(file.read_text("utf-8")).get("components", []))
    return _joined("\n".join(lines), files)


def _parts(components: list[dict[str, Any]]) -> list[str]:
    """What a wheel's bill of materials says is compiled into it."""
    lines = []
    for part in components:
        terms = [
            each.get("expression") or each["license"].get("id") or each["license"].get("name", "")
            for each in part.get("licenses", [])
        ]
        facts = (
            part["name"],
            part.get("version"),
            ", ".join(terms),
            part.get("copyright") or part.get("author"),
        )
        lines.append(f"- {'; '.join(filter(None, facts))}")
    return ["", "Its bill of materials:", *dict.fromkeys(lines)] if lines else []


def _debian_package(file: Path) -> str:
    # With /lib a link to /usr/lib, dpkg may know the file under either name.
    pattern = f"*{str(file).removeprefix('/usr')}"
    found = subprocess.run(["dpkg-query", "--search", pattern], capture_output=True, text=True).stdout
    if not found:
        raise SystemExit(f"{file} goes into the executable, but no package says what its licence is.")
    return found.partition(":")[0]


def _debian_text(package: str) -> str:
    """With the common licences that Debian's file only points to."""
    terms = Path("/usr/share/doc", package, "copyright")
    cited = re.findall(r"/usr/share/common-licenses/[\w.-]*\w", terms.read_text("utf-8", "replace"))
    query = ["dpkg-query", "--show", "--showformat=${source:Package} ${source:Version}\n", package]
    source = subprocess.check_output(query, text=True).splitlines()[0]
    heading = f"{package}, unchanged, from the Debian or Ubuntu source package {source}"
    return _joined(heading, [terms, *filter(Path.exists, map(Path, sorted(set(cited))))])


def _joined(heading: str, files: list[Path]) -> str:
    return f"\n\n{'-' * 72}\n\n".join([heading, *(file.read_text("utf-8", "replace") for file in files)])
