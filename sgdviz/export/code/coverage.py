"""Which races the exported code can repeat."""

from sgdviz.race.plan import Plan


def uncovered_feature(plan: Plan) -> str | None:
    """What the race has that the code would leave out, and so end somewhere else."""
    problem = plan.problem
    features = {
        "a typed landscape": plan.scene.cost,
        "more than two weights": not problem.two_weights,
        "held-out records": problem.held_out is not None,
    }
    return next((name for name, present in features.items() if present), None)
