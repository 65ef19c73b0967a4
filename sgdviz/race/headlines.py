"""What the scoreboard says of a run: its large number, the words beside it, and its row of figures."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sgdviz.race.numbers import byte_size, percent, short, significant
from sgdviz.race.plan import Plan, RunPlan
from sgdviz.race.standings import Standing

_SMALLEST_IN_DECIMALS = 1e-7


@dataclass(frozen=True)
class Cost:
    value: float
    exact: bool = True
    """Otherwise it rests on a sample of the records."""
    accuracy: float | None = None

    @property
    def percent_right(self) -> str:
        return "–" if self.accuracy is None else ("" if self.exact else "≈ ") + percent(self.accuracy)

    @property
    def rounded(self) -> str:
        return ("" if self.exact else "≈ ") + significant(self.value, 3)


@dataclass(frozen=True)
class Headline:
    """One choice of large number."""

    caption: str
    figure: Callable[[Standing, Cost], str]
    usual_widest: str = ""
    """Room is kept for this, and for the figures of a run's first and last update in each segment."""
    needs_cost: bool = False
    is_answer: bool = True
    """It is kept back while the class is asked."""


def memory(standing: Standing) -> int:
    """The bytes of one batch."""
    each = standing.plan.scene.record_bytes
    return standing.batch_bytes if each is None else each * standing.method.batch_size


def lr_in_use(standing: Standing) -> str:
    """Of the latest update, or of the first before any is made."""
    lr = standing.run.segments.learning_rate(max(standing.update, 1))
    digits = 6 if lr == standing.method.lr else 2
    if _SMALLEST_IN_DECIMALS <= lr < 1:
        return np.format_float_positional(lr, digits, fractional=False, trim="-")
    return short(lr, digits)


def _memory_figure(standing: Standing) -> str:
    size = memory(standing)
    return byte_size(size) if size < 999.5e9 else f"{short(size / 1e12, 3)} TB"


HEADLINES = {
    "records": Headline("records read", lambda run, _: f"{run.records_read:,}", "000,000", is_answer=False),
    "updates": Headline("updates", lambda run, _: f"{run.update:,}"),
    "cost": Headline("cost", lambda _, cost: cost.rounded, "00.000", needs_cost=True),
    "memory": Headline("memory", lambda run, _: _memory_figure(run)),
    "lr": Headline("learning rate η", lambda run, _: lr_in_use(run), is_answer=False),
    "path": Headline("path length", lambda run, _: significant(run.path_length, 3), "00.00"),
    "accuracy": Headline("classified right", lambda _, cost: cost.percent_right, "100%", needs_cost=True),
}
"""By the values of the setting `headline`."""


def method_words(standing: Standing) -> str:
    """The batch size in use, and the η in use wherever that is not simply the slider's."""
    run, words = standing.run, []
    changes = len(run.segments.parts) > 1
    batch = f"batch {standing.method.batch_size:,}"
    if changes or batch not in run.name.lower().split(", "):
        words.append(batch)
    if (changes or run.method.schedule != "constant") and standing.plan.scene.headline != "lr":
        # At the end of a schedule a tiny η, on its own, would seem to be why a run is stuck.
        now = "now\xa0" * (run.method.schedule != "constant")
        words.append(f"η\xa0{now}{lr_in_use(standing)}")
    return ", ".join(words)


def table_row(standing: Standing, cost: Cost) -> dict[str, str]:
    """A run's cells in the table of figures, by their headings."""
    written = standing.plan.problem.figure(cost.value, 4) if cost.exact else cost.rounded
    headings = "update", "epoch", *"wb" * standing.plan.problem.two_weights, "cost", "path"
    return dict(zip(headings, standing.figures(written), strict=True))


def landmarks(plan: Plan, run: RunPlan) -> list[Standing]:
    """Stand-ins for the updates at which a run's counts, batch and η are at their longest when written."""
    updates = {
        min(max(update, 0), run.updates)
        for part in run.segments
        for update in (part.after + 1, part.after + 2, part.last - 1, part.last)
    }
    return [Standing(plan, run, update, plan.start, 0.0, None) for update in sorted(updates)]
