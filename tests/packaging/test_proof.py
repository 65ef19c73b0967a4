"""A proof is worth something only if it can fail."""

import sys
from pathlib import Path

import pytest
from PIL import Image

from resources.packaging.trial import Trial, require_lesson_in_updates, shows_paths
from sgdviz.cli.commands import main


@pytest.mark.parametrize(
    ("settings", "shown"), [([], True), (["--at", "0"], False), (["--batch-size", "all", "50"], False)]
)
def test_paths_are_seen_only_when_all_three_are_drawn(qapp, tmp_path, settings, shown):
    assert main(["export", *settings, "--size", "1280x720", "-o", str(tmp_path / "race.png")]) == 0
    with Image.open(tmp_path / "race.png") as picture:
        assert shows_paths(picture) == shown


def test_other_batches_do_not_pass_for_the_lesson(tmp_path):
    updates = tmp_path / "race.csv"
    main(["export", "-o", str(updates)])
    require_lesson_in_updates(updates)
    main(["export", "--seed", "1", "-o", str(updates)])
    with pytest.raises(SystemExit, match="not the lesson's numbers"):
        require_lesson_in_updates(updates)


def test_a_trial_passes_on_no_variable_and_no_traceback_for_a_refusal(tmp_path, monkeypatch):
    monkeypatch.setenv("LEANED_ON", "yes")
    trial = Trial(Path(sys.executable), tmp_path)
    assert trial.output("-c", "import os; print(os.environ.get('LEANED_ON'))").strip() == "None"
    with pytest.raises(SystemExit, match="should say"):
        trial.refuses("gone", "-c", "raise ValueError('gone')")
