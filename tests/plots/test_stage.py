from itertools import combinations

import pytest
from PySide6.QtGui import QColor

from sgdviz.lessons.scene import Scene
from sgdviz.plots.axes import ticks
from sgdviz.plots.frame import Axis
from sgdviz.plots.text import text_width
from sgdviz.plots.theme import THEMES
from tests.plots.pixels import staged


def contrast(one, other):
    """As WCAG 2 defines it."""

    def luminance(colour):
        linear = [
            c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(colour).getRgbF()[:3]
        ]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    low, high = sorted(map(luminance, (one, other)))
    return (high + 0.05) / (low + 0.05)


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_text_and_lines_stand_out(theme):
    for ink in (theme.text, theme.muted, theme.accent, theme.warning, *theme.runs):
        assert min(contrast(ink, theme.card), contrast(ink, theme.page)) >= 4.5, ink
    for ground in (theme.valley, theme.summit):
        assert contrast(theme.muted, ground) >= 4.5
        assert min(contrast(ink, ground) for ink in (theme.ring, theme.accent, *theme.runs)) >= 3
    assert contrast(theme.axis, theme.card) >= 3


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (1920, 1080), (3840, 2160)])
@pytest.mark.parametrize("runs", [1, 3, 6])
def test_the_parts_fit_without_overlap(qtbot, size, runs):
    stage = staged(
        qtbot, Scene(batch_size=["all", 1, 2, 3, 4, 5][:runs], records=100_000, steps=300), size=size
    )
    parts = [
        part.geometry() for part in (stage.header, stage.landscape, stage.counters, stage.details, stage.view)
    ]
    assert all(stage.rect().contains(part) for part in parts)
    assert not any(one.intersects(other) for one, other in combinations(parts, 2))
    for label in stage.counters.children():
        assert label.isHidden() or label.fontMetrics().horizontalAdvance(label.text()) <= label.width()


def test_digits_do_not_jitter(qapp):
    assert text_width("1,111", 52, True, True) == text_width("8,008", 52, True, True)
    assert text_width("1,111", 52, True) < text_width("8,008", 52, True)


@pytest.mark.parametrize(
    ("axis", "texts"),
    [
        (Axis(-1.5, 4.2), ["−1", "0", "1", "2", "3", "4"]),
        (Axis(2.99995, 3.00025), ["3.00000", "3.00005", "3.00010", "3.00015", "3.00020"]),
        (Axis(-1e-6, 4.5e-5), ["0", "1e−5", "2e−5", "3e−5", "4e−5"]),
        (Axis(0.05, 2000, log=True), ["0.1", "1", "10", "100", "1,000"]),
    ],
)
def test_ticks_are_round_and_distinct(axis, texts):
    found = [tick.text for tick in ticks(axis, 7)]
    assert set(texts) <= set(found)
    assert len(found) == len(set(found)) <= 7
