"""The NumPy code of a race, in the sections that both the script and the notebook are made of."""

from dataclasses import dataclass

from sgdviz.export.code.sections.batches import batch_functions
from sgdviz.export.code.sections.data import data_code, table_rows
from sgdviz.export.code.sections.model import model_code
from sgdviz.export.code.sections.picture import picture_code
from sgdviz.export.code.sections.scoreboard import scoreboard_code
from sgdviz.export.code.sections.training import runs_code, settings_code, training_code
from sgdviz.export.work import Work
from sgdviz.race.numbers import rough_duration
from sgdviz.race.plan import Plan

ORIGIN = "A race of gradient descents, exported from sgdviz."
_UPDATE_SECONDS = 2e-5
_LONG_SECONDS = 90


@dataclass(frozen=True)
class Section:
    heading: str
    about: str
    """What the notebook says above the code. Without it, the section goes on from the one before."""
    code: str
    folded: bool = False


def race_sections(plan: Plan) -> Work[list[Section]]:
    """The functions come before a table's rows, where they are seen."""
    data = [Section("The data", "The same records as in the app.", data_code(plan))]
    if plan.problem.columns:
        rows = yield from table_rows(plan.problem)
        data = [Section("The table", "Its rows are in the next cell.", rows, folded=True), *data]
    return [
        Section("The settings", "Every run begins at the same weights.", settings_code(plan)),
        Section(
            "The cost and its gradient",
            "The gradient takes whichever records it is given: all of them, a few, or one.",
            model_code(plan.problem.objective),
        ),
        Section(
            "The batches",
            "Each function yields, update after update, the numbers of the records to read.",
            batch_functions([run.segments for run in plan.runs]),
        ),
        Section("The training loop", "It is the same for every run.", training_code(plan)),
        *data,
        Section(
            "The race",
            "Change a batch size or a learning rate, and run again from here.",
            f"{runs_code(plan)}\n{scoreboard_code(plan)}",
        ),
        Section("The picture", "The contours of the cost, and each run's path.", picture_code(plan)),
    ]


def slowness(plan: Plan, kind: str) -> list[str]:
    """A notice, if the code will run for long."""
    objective = plan.problem.objective
    per_update, per_record = _UPDATE_SECONDS + 4 * objective.call_seconds, 4 * objective.record_seconds
    seconds = sum(
        run.updates * per_update + run.segments.records_after(run.updates) * per_record for run in plan.runs
    )
    if seconds <= _LONG_SECONDS:
        return []
    return [f"The {kind} is a plain loop, and will take {rough_duration(seconds)}."]
