"""What the landscape must say in words, so that nothing about the data or the axes goes unsaid."""

import math
from functools import lru_cache
from typing import cast
from weakref import ref

import numpy as np

from sgdviz.core.data import Point
from sgdviz.race.contours import sample_size
from sgdviz.race.numbers import counted, short
from sgdviz.race.problem import Problem
from sgdviz.race.region import axis_stretch
from sgdviz.user_text import isolated

_READOUT_RECORDS = 50_000


def axis_titles(problem: Problem) -> tuple[str, str]:
    model = problem.objective.model
    if problem.scaling:
        return f"{model.w_label}  ({problem.x_name} standardised)", model.b_label
    return f"{model.w_label}  ({problem.x_name})" if problem.columns else model.w_label, model.b_label


def data_notes(problem: Problem) -> list[str]:
    result = []
    if problem.columns:
        skipped = f", {counted(problem.skipped, 'row')} skipped" if problem.skipped else ""
        result.append(
            f"{isolated(problem.columns.name) or 'Table'}: {counted(problem.n, 'record')}{skipped}."
        )
        result += problem.columns.assumptions
    if (best := problem.best_fit) is None:
        if problem.objective.model.classifies:
            result.append("The classes can be separated perfectly, so there is no best fit.")
    elif problem.columns or problem.scaling:
        result.append(f"Best fit in the data's units: {problem.equation(best.weights)}.")
    return result


def landscape_notes(problem: Problem) -> list[str]:
    result = data_notes(problem)
    if axis_stretch(problem) != 1:
        result.append("The axes have unequal scales: the valley is far thinner than it looks.")
    if contour_sample := sample_size(problem.plane):
        result.append(f"The rings rest on a sample of {counted(contour_sample, 'record')}.")
    return result


def surface_note(upside_down: bool, logarithmic: bool, gaps: bool) -> str:
    subject = "Upside down: higher means a lower cost" if upside_down else "Height is the cost"
    return subject + ", on a logarithmic scale" * logarithmic + "." + " Grey has no finite cost." * gaps


def readout(problem: Problem, w: float, b: float) -> str:
    return f"w {short(w, 4)}    b {short(b, 4)}    cost {cost_at(problem, (w, b), decimals=4)}"


def cost_at(problem: Problem, point: Point, decimals: int | None = None) -> str:
    return _cost_text(problem, tuple(problem.plane.weights_at(*np.array(point)).tolist()), decimals)


def errors_note(problem: Problem, weights: tuple[float, ...]) -> str:
    """How the errors of these weights make the landscape's height."""
    model = problem.objective.model
    # The loss of an error of 1 tells the two squared errors apart.
    halved = not model.classifies and model.loss(0.0, 0.0, np.zeros(1), np.ones(1))[0] < 1
    measure = (
        "The mean log loss" if model.classifies else "Half the mean square" if halved else "The mean square"
    )
    return f"{measure} of all the errors is the height: {_cost_text(problem, weights, None)}"


def _cost_text(problem: Problem, weights: tuple[float, ...], decimals: int | None) -> str:
    """Without decimals, to three digits."""
    cost, exact = _quick_cost(ref(problem), weights)
    if not math.isfinite(cost):
        return "not finite"
    return ("" if exact else "≈ ") + (short(cost, 3) if decimals is None else problem.figure(cost, decimals))


@lru_cache(maxsize=4)
def _quick_cost(problem: "ref[Problem]", weights: tuple[float, ...]) -> tuple[float, bool]:
    """A pinned point is asked about in every frame. The weak reference lets old data go."""
    objective = cast(Problem, problem()).objective
    records = objective if objective.cost_is_cheap else objective.sample(_READOUT_RECORDS)
    return records.cost(weights), records is objective
