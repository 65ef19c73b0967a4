"""The parts of `dev.py wine` that need no Wine."""

import shutil
import subprocess

import pytest

from resources.packaging.wine.home import keep_current
from resources.packaging.wine.project import copy_checkout


def test_a_folder_is_made_anew_for_a_new_recipe_and_after_a_failure(tmp_path):
    folder = tmp_path / "wheels"

    def holds_after(recipe, name):
        keep_current(folder, recipe, (folder / name).touch)
        return [each.name for each in folder.glob("*.whl")]

    assert holds_after("1", "a.whl") == ["a.whl"]
    assert holds_after("1", "b.whl") == ["a.whl"]
    with pytest.raises(FileNotFoundError):
        holds_after("2", "nowhere/c.whl")
    assert holds_after("2", "d.whl") == ["d.whl"]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_copy_follows_the_checkout_and_keeps_an_environment_of_its_own(tmp_path):
    checkout, copy = tmp_path / "checkout", tmp_path / "copy"
    for folder in (checkout, copy):
        (folder / ".venv").mkdir(parents=True)
        (folder / ".venv/owner").write_text(folder.name)
    (checkout / ".gitignore").write_text(".venv/\n")
    (checkout / "old.py").touch()
    for words in (["init"], ["add", "."]):
        subprocess.run(["git", *words], cwd=checkout, check=True, capture_output=True)
    copy_checkout(checkout, copy)
    (checkout / "old.py").rename(checkout / "leçon.py")
    copy_checkout(checkout, copy)
    assert [each.name for each in copy.glob("*.py")] == ["leçon.py"]
    assert (copy / ".venv/owner").read_text() == "copy"
