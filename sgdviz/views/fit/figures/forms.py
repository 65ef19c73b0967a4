"""Which picture suits a problem."""

from enum import Enum, auto

from sgdviz.race.problem import Problem


class Form(Enum):
    NOTHING = auto()
    """A typed landscape has no records."""
    CURVES = auto()
    """All runs share one plot. In each of the forms below, every run has a tile of its own."""
    CHANCES = auto()
    BOUNDARY = auto()
    CONFUSION = auto()
    AGAINST_ACTUAL = auto()


def form_of(problem: Problem) -> Form:
    objective = problem.objective
    if not objective.model.predicts:
        return Form.NOTHING
    if objective.network.inputs == 1:
        return Form.CURVES if objective.network.outputs == 1 else Form.CHANCES
    if objective.classes is None:
        return Form.AGAINST_ACTUAL
    return Form.BOUNDARY if objective.network.inputs == 2 else Form.CONFUSION
