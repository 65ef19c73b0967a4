"""What the landscape must say in words, so that nothing about the data or the axes goes unsaid."""

from sgdviz.race.contours import sample_size
from sgdviz.race.numbers import counted, short
from sgdviz.race.problem import Problem
from sgdviz.race.region import axis_stretch
from sgdviz.user_text import isolated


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


def readout(problem: Problem, w: float, b: float, sample: int) -> str:
    objective = problem.objective if problem.objective.cost_is_cheap else problem.objective.sample(sample)
    rough = "" if objective is problem.objective else "≈ "
    return f"w {short(w, 4)}    b {short(b, 4)}    cost {rough}{problem.figure(objective.cost((w, b)), 4)}"
