import shutil
import subprocess
import sys

import pytest

import dev


@pytest.fixture
def project(tmp_path):
    """dev.py with no library to install, so that no network is needed."""
    folder = tmp_path / "my project"
    folder.mkdir()
    shutil.copy(dev.__file__, folder)
    (folder / "pyproject.toml").write_text('[project]\ndependencies = ["pip"]\n')
    (folder / "requirements.txt").write_text("")
    (folder / "main.py").write_text("import sys\nprint(open(sys.argv[1]).read(), sys.prefix)\nsys.exit(7)\n")
    return folder


def test_run_sets_up_once_for_each_state_of_the_pins_and_keeps_relative_paths(project, tmp_path):
    (tmp_path / "table.csv").write_text("found")

    def sets_up():
        words = [sys.executable, project / "dev.py", "run", "table.csv"]
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
        assert (done.returncode, done.stdout.strip()) == (7, f"found {(project / '.venv').resolve()}")
        return "Setting up" in done.stderr

    assert sets_up()
    assert not sets_up()
    (project / "requirements.txt").write_text("numpy==2.0.0\n")
    assert sets_up()


def test_only_run_falls_back_on_the_allowed_range_when_a_pin_cannot_be_had(project, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    (project / "requirements.txt").write_text("pip==0.0.1\n")

    def dev_py(*words):
        return subprocess.run([sys.executable, "dev.py", *words], cwd=project, capture_output=True, text=True)

    ran = dev_py("run", "requirements.txt")
    assert ran.returncode == 7
    assert "Trying others" in ran.stderr
    assert "The set-up failed" in dev_py("check").stderr


@pytest.mark.skipif(not shutil.which("apt-get"), reason="only Debian and Ubuntu get system packages")
def test_without_root_the_command_for_a_missing_library_is_printed(monkeypatch, capsys):
    monkeypatch.setattr(dev, "QT_LIBRARIES", {"libc6": "libc.so.6", "libabsent1": "libabsent.so.1"})
    monkeypatch.setattr(dev.os, "geteuid", lambda: 1000)
    dev.set_up_system("run")
    assert capsys.readouterr().err.endswith("sudo apt-get install -y --no-install-recommends libabsent1\n")


def test_an_unknown_command_gets_the_list_of_commands(capsys):
    assert dev.main("start") == 2
    assert "python dev.py run" in capsys.readouterr().out
