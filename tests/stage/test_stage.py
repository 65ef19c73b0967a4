from itertools import combinations

import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from sgdviz.drawing.axes import ticks, x_ticks
from sgdviz.drawing.frame import Axis, Frame
from sgdviz.drawing.text import text_width
from sgdviz.drawing.theme import THEMES
from sgdviz.lessons.scene import Scene
from sgdviz.race.moment import Moment
from tests.stage.pixels import coloured, pixels, staged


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


def test_the_scoreboard_keeps_instability_and_memory_back_while_the_class_is_asked(qtbot):
    stage = staged(qtbot, Scene(batch_size="all", lr=(0.85, 0.95)), 0)
    assert coloured(pixels(stage.counters), stage.theme.warning).any()
    stage.display(Moment(stage.moment.race, 0, asking=True))
    assert not coloured(pixels(stage.counters), stage.theme.warning).any()
    assert stage.counters.batch_words == ["batch of 1,000 records"] * 2


def test_all_batches_are_described_in_the_same_words(qtbot):
    assert staged(qtbot, Scene(), size=(1024, 768)).counters.batch_words == [
        "batch 1,000, 16 kB in memory",
        "batch 50, 800 B in memory",
        "batch 1, 16 B in memory",
    ]


@pytest.mark.parametrize("scene", [Scene(lr=(1.5, 0.95, 0.9)), Scene(batch_size=1, steps=1_000_000)])
def test_long_figures_keep_apart(qtbot, scene):
    stage = staged(qtbot, scene, size=(1024, 768))
    details = stage.details
    ends = details.column_ends()
    for cells in details.rows:
        starts = [end - text_width(cell, steady=True) for end, cell in zip(ends, cells, strict=True)]
        assert min(start - end for start, end in zip(starts[1:], ends, strict=False)) >= 10


def test_a_narrow_log_axis_is_labelled_to_its_end(qapp):
    frame = Frame(QRectF(0, 0, 385, 300), Axis(0.7, 1e6, log=True), Axis(0, 1))
    assert [tick.text for tick in x_ticks(frame)] == ["1", "1,000", "1,000,000"]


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
