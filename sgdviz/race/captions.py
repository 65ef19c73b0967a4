"""What the landscape must say in words, so that nothing about the data or the axes goes unsaid."""

import math
from functools import lru_cache
from typing import cast
from weakref import ref

import numpy as np

from sgdviz.core.data import Point
from sgdviz.core.models.typed import typed_model
from sgdviz.race.contours import sample_size
from sgdviz.race.numbers import counted, short
from sgdviz.race.plane import Plane
from sgdviz.race.problem import Problem
from sgdviz.race.region import axis_stretch
from sgdviz.user_text import isolated

_READOUT_SECONDS = 0.002


def axis_titles(problem: Problem) -> tuple[str, str]:
    model = problem.objective.model
    if not problem.two_weights:
        return "first direction of the slice", "second direction"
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
    if problem.held_out:
        result.append(f"{counted(problem.held_out.n, 'more record')} held out.")
    objective, best = problem.objective, problem.best_fit
    if formula := problem.settings["cost"]:
        result.append(f"Cost = {typed_model(formula).text}{'' if best else '; no minimum was found'}.")
    elif best is None and objective.convex:
        separable = "The classes" if objective.classes == 2 else "Some classes"
        cause = (
            f"{separable} can be separated perfectly"
            if objective.separable
            else "The search would take too long"
        )
        result.append(f"{cause}, so there is no best fit.")
    elif best and problem.two_weights and (problem.columns or problem.scaling):
        result.append(f"Best fit in the data's units: {problem.equation(best.weights)}.")
    return result


def landscape_notes(problem: Problem, plane: Plane) -> list[str]:
    result = data_notes(problem)
    if not problem.two_weights:
        held = "" if plane.share_held is None else f", with {plane.share_held:.0%} of the paths' movement"
        result += [
            f"A slice through {problem.objective.size:,} weights{held}.",
            "A run's real cost is not the slice's.",
        ]
    if axis_stretch(problem) != 1:
        result.append("The axes have unequal scales: the valley is far thinner than it looks.")
    if contour_sample := sample_size(plane):
        result.append(f"The rings rest on a sample of {counted(contour_sample, 'record')}.")
    return result


def surface_note(upside_down: bool, logarithmic: bool, gaps: bool) -> str:
    subject = "Upside down: higher means a lower cost" if upside_down else "Height is the cost"
    return subject + ", on a logarithmic scale" * logarithmic + "." + " Grey has no finite cost." * gaps


def readout(problem: Problem, plane: Plane, w: float, b: float) -> str:
    if not problem.two_weights:
        return f"cost on the slice {cost_at(problem, plane, (w, b), decimals=4)}"
    return f"w {short(w, 4)}    b {short(b, 4)}    cost {cost_at(problem, plane, (w, b), decimals=4)}"


def cost_at(problem: Problem, plane: Plane, point: Point, decimals: int | None = None) -> str:
    return _cost_text(problem, tuple(plane.weights_at(*np.array(point)).tolist()), decimals)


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
    affordable = int(_READOUT_SECONDS / objective.record_seconds) + 1
    records = objective if objective.cost_is_cheap else objective.sample(affordable)
    return records.cost(weights), records is objective
