"""The reference pages name everything that there is."""

import re
from importlib import import_module
from pathlib import Path

import pytest

from sgdviz.core.models import MODELS
from sgdviz.lessons.scene import SETTINGS
from tests.benchmarks.__main__ import TOPICS

ROOT = Path(__file__).parent.parent


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_every_setting_and_every_models_defaults_are_documented():
    text = page("settings.md")
    assert [setting.key for setting in SETTINGS.values() if f"`{setting.key}`" not in text] == []
    for name, model in MODELS.items():
        each = model.defaults
        written = re.search(rf"^\| `{name}` \|(.*)", text, re.MULTILINE)[1].replace("|", " ").split()
        wanted = [each.records, each.noise, *each.true, *each.x_range, *each.start, each.lr, each.steps]
        assert list(map(float, written)) == wanted


@pytest.mark.parametrize(
    "file", [ROOT / "README.md", *(ROOT / "docs").glob("*.md")], ids=lambda file: file.name
)
def test_links_lead_somewhere(file):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", file.read_text(encoding="utf-8"))
    assert [target for target in targets if not (file.parent / target).exists()] == []


@pytest.mark.parametrize("topic", TOPICS)
def test_each_benchmark_that_the_docs_offer_can_be_loaded(topic):
    """Nothing else runs them, so a renamed name would otherwise go unnoticed."""
    assert callable(import_module(f"tests.benchmarks.bench_{topic}").figures)
    assert f"`{topic}`" in page("performance.md")
