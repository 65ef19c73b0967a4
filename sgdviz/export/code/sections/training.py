"""The code of the training loop, and the calls that make the runs."""

from sgdviz.core.optimizers import OPTIMIZERS
from sgdviz.core.stability import divergence_limit
from sgdviz.export.code.sections.batches import batches_call, is_random
from sgdviz.export.code.sections.model import spread, start_code
from sgdviz.export.code.sections.stages import STAGES, schedule_functions, schedule_of, staged, varies
from sgdviz.export.code.sections.text import function, indented, top_level
from sgdviz.race.plan import Plan, RunPlan

# Of one run's path, which is kept for the picture.
_MOST_POINTS = 100_000
_MOST_NUMBERS = 10_000_000
# Not every console can print these.
_SPELT = str.maketrans({"η": "eta", "μ": "mu", "β": "beta", "α": "alpha", "−": "-"})


def printed_name(run: RunPlan) -> str:
    return run.name.translate(_SPELT)


def updates_per_point(plan: Plan) -> int:
    """More than 1 if whole paths would fill the memory."""
    points = min(_MOST_POINTS, _MOST_NUMBERS // plan.problem.objective.size)
    return max(-(-max(run.updates for run in plan.runs) // points), 1)


def settings_code(plan: Plan) -> str:
    objective = plan.problem.objective
    lines = [start_code(objective, plan.start)]
    if any(is_random(run.segments) for run in plan.runs):
        lines.append(f"SEED = {plan.scene.seed}  # of the random batches")
    limit, weight = (
        divergence_limit(objective, plan.start),
        "w or b" if objective.size == 2 else "largest weight",
    )
    return "\n".join([*lines, f"LIMIT = {limit:.10g}  # a run whose {weight} grows past this has diverged"])


def training_code(plan: Plan) -> str:
    """Only the optimizers, schedules and changes that the runs use."""
    functions = [STAGES] * (_varies(plan, "lr") or _varies(plan, "batch_size"))
    if _has_rules(plan):
        functions += [OPTIMIZERS[run.method.optimizer].script for run in plan.runs]
    if _has_schedules(plan):
        functions += [each for run in plan.runs for each in schedule_functions(run.segments)]
    return top_level([*functions, _train(plan)])


def runs_code(plan: Plan) -> str:
    lines = []
    if not plan.problem.objective.model.defined_everywhere:
        lines.append('np.seterr(all="ignore")  # the formula may have no value in places')
    if plan.problem.objective.network.hidden:
        lines.append(
            "# A network can magnify rounding, so a long run may not end exactly where the app's does."
        )
    if (clock := plan.clock).name != "steps":
        lines.append(f"# Each run makes as many updates as fit in {clock.length:,} of {clock.unit}.")
    calls = (f'"{printed_name(run)}": {_call(plan, run)},' for run in plan.runs)
    return "\n".join([*lines, "runs = {", *indented(calls), "}"])


def _varies(plan: Plan, setting: str) -> bool:
    return varies((run.segments for run in plan.runs), setting)


def _has_rules(plan: Plan) -> bool:
    return any(run.method.optimizer != "sgd" for run in plan.runs)


def _has_schedules(plan: Plan) -> bool:
    return any(run.method.schedule != "constant" for run in plan.runs)


def _train(plan: Plan) -> str:
    objective, rule, schedule = plan.problem.objective, _has_rules(plan), _has_schedules(plan)
    weights = spread(objective, "weights")
    rate = "next(lr)" if _varies(plan, "lr") else "lr"
    factors = [rate, *["schedule(t, updates)"] * schedule, "direction(g)" if rule else "g"]
    update = [
        "batch = next(batches)",
        f"g = gradient({weights}, x[batch], y[batch])",
        f"moved = weights - {' * '.join(factors)}",
    ]
    diverged = "not np.all(np.abs(moved) <= LIMIT)"
    if not objective.model.defined_everywhere:
        update.append("defined = np.isfinite(cost(*weights, x, y)) and np.isfinite(cost(*moved, x, y))")
        diverged = f"not defined or {diverged}"
    keep = ["path.append(weights)"]
    if (every := updates_per_point(plan)) > 1:
        keep = [
            f"if (updates - 1 - t) % {every:_} == 0:  # the whole path would fill the memory",
            *indented(keep),
        ]
    update += [
        f"if {diverged}:",
        f'    return t, records_read, {weights}, path_length, path, f"  diverged at update {{t + 1:,}}"',
        "records_read += len(batch)",
        "path_length += np.linalg.norm(moved - weights)",
        "weights = moved",
        *keep,
    ]
    return function(
        f"train(batches, updates, lr{', direction' * rule}{', schedule' * schedule})",
        "weights, records_read, path_length = np.array(START), 0, 0.0",
        "path = [weights]",
        "for t in range(updates):",
        *indented(update),
        f'return updates, records_read, {weights}, path_length, path, ""',
    )


def _call(plan: Plan, run: RunPlan) -> str:
    method = run.method
    arguments = [
        batches_call(run.segments, [each.segments for each in plan.runs]),
        f"updates={run.updates:_}",
        f"lr={staged(run.segments, 'lr') if _varies(plan, 'lr') else repr(method.lr)}",
    ]
    if _has_rules(plan):
        constants = (
            repr(getattr(method, name)).strip("()") for name in OPTIMIZERS[method.optimizer].constants
        )
        arguments.append(f"direction={method.optimizer}({', '.join(constants)})")
    if _has_schedules(plan):
        arguments.append(f"schedule={schedule_of(run.segments)}")
    return f"train({', '.join(arguments)})"
