"""Every update of every run, as CSV. No text of the user's goes into it, so none can become a formula."""

from collections.abc import Iterator
from itertools import repeat
from pathlib import Path

import numpy as np
import orjson

from sgdviz.core.data import Floats, Ints
from sgdviz.core.means import slices
from sgdviz.export.work import Work, check_duration
from sgdviz.race.plan import Plan, RunPlan
from sgdviz.race.problem import Problem
from sgdviz.race.stream import chunks_of_run

_ROW_SECONDS = 1e-6
_SLICE_SECONDS = 0.03


def write_updates(plan: Plan, draft: Path) -> Work[list[str]]:
    objective = plan.problem.objective
    cost_seconds = 0 if objective.cost_is_cheap else objective.n * objective.record_seconds
    row_seconds = _ROW_SECONDS * objective.size / 2 + cost_seconds
    rows = sum(run.updates + 1 for run in plan.runs)
    check_duration(plan.estimate_seconds() + rows * row_seconds)

    notices, done = [], 0
    # Without a byte-order mark Excel garbles the η in a name; other readers do better without one.
    encoding = "utf-8" if all(run.name.isascii() for run in plan.runs) else "utf-8-sig"
    with draft.open("w", encoding=encoding, newline="") as file:
        file.write(",".join(_headings(plan.problem)) + "\n")
        for index, run in enumerate(plan.runs):
            update = 0
            for points, lengths in _path(plan, index):
                for some in slices(len(points), max(1, int(_SLICE_SECONDS / row_seconds))):
                    file.write(_rows(plan, run, update, points[some], lengths[some]))
                    update += len(points[some])
                    yield (done + update) / rows
            if update <= run.updates:
                notices.append(f"{run.name} diverged at update {update:,}, so its rows end before that.")
            done += run.updates + 1
    return notices


def _headings(problem: Problem) -> list[str]:
    weights = ["w", "b"] if problem.two_weights else [f"w{k + 1}" for k in range(problem.objective.size)]
    file_units = ["w_file_units", "b_file_units"] if problem.scaling and problem.two_weights else []
    return ["run", "update", "records_read", "epoch", *weights, "cost", "path_length", *file_units]


def _path(plan: Plan, index: int) -> Iterator[tuple[Floats, Floats]]:
    """Points and the path's length up to each, from the start on."""
    lengths = np.zeros(1)
    yield np.array([plan.start], dtype=np.float64), lengths
    for part in chunks_of_run(plan, index):
        lengths = lengths[-1] + np.cumsum(part.step_lengths)
        yield part.chunk.points, lengths


def _rows(plan: Plan, run: RunPlan, first: int, points: Floats, lengths: Floats) -> str:
    problem = plan.problem
    updates = np.arange(first, first + len(points))
    read = run.segments.records_after(updates)
    reals = [read / problem.n, points, problem.objective.cost(points), lengths]
    if problem.scaling and problem.two_weights:
        w, b = points.T
        reals += problem.objective.model.in_file_units(w, b, problem.scaling)
    name = f'"{run.name}"' if "," in run.name else run.name
    rows = zip(repeat(name), _spelled(np.column_stack([updates, read])), _spelled(np.column_stack(reals)))
    return "\n".join(map(",".join, rows)) + "\n"


def _spelled(table: Floats | Ints) -> list[str]:
    """Each row's numbers, in the fewest digits that read back exactly. `repr` takes ten times as long."""
    text = orjson.dumps(np.ascontiguousarray(table), option=orjson.OPT_SERIALIZE_NUMPY).decode()
    # JSON has no infinity, which is what a cost too large for a float comes to.
    return text[2:-2].replace("null", "inf").split("],[")
