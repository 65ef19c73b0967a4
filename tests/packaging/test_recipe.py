import configparser
import os
import plistlib
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PIL import Image

from resources.packaging import contents, identity, licences
from resources.packaging.contents import ROOT
from sgdviz.cli.commands import NO_TERMINAL
from sgdviz.window.files import actions

on_debian = pytest.mark.skipif(not shutil.which("dpkg-query"), reason="needs Debian's package database")


def test_the_pins_are_exact_and_satisfy_every_declared_library():
    pins = {}
    for line in (ROOT / "requirements.txt").read_text().splitlines():
        pin = Requirement(line)
        (exact,) = pin.specifier
        assert exact.operator == "=="
        pins[canonicalize_name(pin.name)] = exact.version
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    project, tools = declared["project"], declared["dependency-groups"]["dev"]
    for need in map(Requirement, project["dependencies"] + project["optional-dependencies"]["video"] + tools):
        assert pins[canonicalize_name(need.name)] in need.specifier


def test_every_folder_of_resources_is_shipped_but_the_builds_own():
    folders = {each.name for each in (ROOT / "resources").iterdir() if each.is_dir()} - {"packaging"}
    assert {target for _, target in contents.resources()} == {f"sgdviz/resources/{name}" for name in folders}


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("PySide6/Qt/plugins/platforms/libqxcb.so", True),
        ("PySide6/Qt/plugins/platforms/libqwayland.so", True),
        ("PySide6/Qt/plugins/platforms/libqcocoa.dylib", True),
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("PySide6/plugins/platforms/qoffscreen.dll", True),
        ("PySide6/plugins/imageformats/qsvg.dll", True),
        ("PySide6/Qt6Core.dll", True),
        ("PySide6/Qt/plugins/platformthemes/libqgtk3.so", False),
        ("PySide6/plugins/platforminputcontexts/qtvirtualkeyboardplugin.dll", False),
        ("PySide6/Qt/lib/QtVirtualKeyboard.framework/Versions/A/QtVirtualKeyboard", False),
        ("PySide6/Qt/translations/qtbase_de.qm", False),
    ],
)
def test_each_system_keeps_its_qt_plugins_and_no_gpl_one(name, wanted):
    assert contents.is_wanted(name) == wanted


def test_a_bundled_file_brings_its_wheels_licence():
    texts = licences.texts_for([Path(np.__file__), Path(os.__file__), ROOT / "main.py"])
    assert set(texts) == {"numpy", "Python"}
    assert f"numpy {version('numpy')}" in texts["numpy"]
    assert "NumPy Developers" in texts["numpy"]
    assert "Python Software Foundation" in texts["Python"]


def test_condas_name_for_pythons_licence_is_known_and_a_missing_one_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path))
    monkeypatch.setattr(licences.sysconfig, "get_path", lambda _: str(tmp_path / "Lib"))
    with pytest.raises(SystemExit, match=r"Python's licence .* there is no .*LICENSE\.txt"):
        licences.texts_for([])
    (tmp_path / "LICENSE_PYTHON.txt").write_text("These terms.")
    assert licences.texts_for([])["Python"].endswith("These terms.")


def test_macos_is_told_of_every_kind_of_file_that_the_window_offers_to_open():
    kinds = plistlib.loads(plistlib.dumps(identity.MACOS_PROPERTIES))["CFBundleDocumentTypes"]
    declared = {suffix for kind in kinds for suffix in kind["CFBundleTypeExtensions"]}
    assert declared == set(re.findall(r"\*\.(\w+)", actions._OPENABLE))


@on_debian
def test_a_system_library_brings_its_packages_terms_and_the_texts_they_cite():
    library = next(Path("/usr/lib").glob("*/libglib-2.0.so.0"))
    (text,) = (text for owner, text in licences.texts_for([library]).items() if owner.startswith("libglib"))
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in text


@on_debian
def test_a_file_of_unknown_origin_stops_the_build(tmp_path):
    with pytest.raises(SystemExit, match=r"libstray\.so"):
        licences.texts_for([tmp_path / "libstray.so"])


def test_the_icon_is_drawn_large_with_clear_corners(qapp, tmp_path):
    with Image.open(identity.icon(tmp_path)) as icon:
        assert icon.size == (1024, 1024)
        assert icon.getpixel((0, 0))[3] == 0
        assert icon.getpixel((900, 900)) == (0x21, 0x57, 0xA8, 255)


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are Linux's")
def test_the_menu_entry_names_the_program_wherever_it_lies(tmp_path):
    folder = tmp_path / 'Hörsaal "5$" 100%'
    shutil.copytree(ROOT / "resources/icons", folder / "_internal/sgdviz/resources/icons")
    shutil.copy(ROOT / "resources/packaging/sgdviz.desktop", folder / "_internal")
    script = shutil.copy(ROOT / "resources/packaging/add-to-menu.sh", folder)
    subprocess.run([script], env={"HOME": str(tmp_path)}, check=True, capture_output=True)
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(tmp_path / ".local/share/applications/sgdviz.desktop", "utf-8")
    escaped = r'Hörsaal \\"5\\$\\" 100%%'
    assert entry["Desktop Entry"]["Exec"] == f'env {NO_TERMINAL}=1 "{tmp_path}/{escaped}/sgdviz" %f'
    assert (tmp_path / ".local/share/icons/hicolor/scalable/apps/sgdviz.svg").exists()
