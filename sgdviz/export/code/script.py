"""A standalone NumPy script that runs a scene's race and prints its scoreboard."""

from pathlib import Path

from sgdviz.core.means import slices
from sgdviz.core.optimizers import OPTIMIZERS
from sgdviz.core.stability import divergence_limit
from sgdviz.export.code.coverage import uncovered_feature
from sgdviz.export.code.script_batches import BATCHES
from sgdviz.export.code.script_changes import (
    CHANGING_BATCHES,
    STAGES,
    STRETCHED,
    schedule_function,
    staged,
    stretched,
)
from sgdviz.export.work import ExportError, Work
from sgdviz.race.numbers import rough_duration
from sgdviz.race.plan import Plan, RunPlan
from sgdviz.tables.columns import quoted

MOST_ROWS = 1_000_000
_ROWS_AT_ONCE = 20_000
_UPDATE_SECONDS = 2e-5
_TABLE_DATA = ["x, y = np.array(ROWS.split(), dtype=float).reshape(-1, 2).T", "n = len(x)"]
# Not every console can print Greek.
_SPELT = str.maketrans({"η": "eta", "μ": "mu", "β": "beta", "α": "alpha"})


def write_script(plan: Plan, draft: Path) -> Work[list[str]]:
    problem = plan.problem
    if feature := uncovered_feature(plan):
        raise ExportError(f"a script cannot repeat a race with {feature}; a .csv holds its numbers")
    if problem.columns and problem.n > MOST_ROWS:
        raise ExportError(f"a script carries at most {MOST_ROWS:,} rows, and the table has {problem.n:,}")
    opening, closing = _code(plan)
    with draft.open("w", encoding="utf-8") as file:
        file.write(opening)
        if problem.columns:
            names = f"{quoted(problem.x_name)} and {quoted(problem.y_name)}"
            file.write(f'# On each line, {names}.\nROWS = """\n')
            for some in slices(problem.n, _ROWS_AT_ONCE):
                rows = zip(problem.columns.x[some].tolist(), problem.objective.y[some].tolist(), strict=True)
                file.writelines(f"{x!r} {y!r}\n" for x, y in rows)
                yield some.start / problem.n
            file.write('"""\n')
        file.write(closing)
    per_record = problem.objective.model.record_seconds * 4
    seconds = sum(run.updates * (_UPDATE_SECONDS + run.method.batch_size * per_record) for run in plan.runs)
    return [f"The script is a plain loop, and will take {rough_duration(seconds)}."] if seconds > 90 else []


def _code(plan: Plan) -> tuple[str, str]:
    """What stands before and after a table's rows. The functions come first, where they are seen."""
    methods = [run.method for run in plan.runs]
    samplings = dict.fromkeys(_sampling(plan, run) for run in plan.runs)
    model = plan.problem.objective.model.code
    functions = [
        f"def cost(w, b):\n    return {model.cost}",
        f"def gradient(w, b, x, y):\n    {model.gradient}",
        *(CHANGING_BATCHES[each] if _has_changes(plan) else BATCHES[each][1] for each in samplings),
    ]
    if _has_changes(plan):
        functions += [STAGES, *[STRETCHED] * _has_schedules(plan)]
    if _has_rules(plan):
        functions += dict.fromkeys(OPTIMIZERS[method.optimizer].script for method in methods)
    if _has_schedules(plan):
        functions += map(schedule_function, dict.fromkeys(method.schedule for method in methods))
    opening = _head(plan, random=bool({"shuffle", "replace"} & set(samplings)))
    data = _TABLE_DATA if plan.problem.columns else _generated_data(plan)
    closing = "\n".join([*data, *_scaling(plan), "", *_race(plan), ""])
    return "\n\n\n".join([opening, *functions, _train(plan), ""]), closing


def _sampling(plan: Plan, run: RunPlan) -> str:
    always_whole = run.method.batch_size == plan.problem.n and not _has_changes(plan)
    return "all" if always_whole else run.method.sampling


def _has_changes(plan: Plan) -> bool:
    return bool(plan.scene.change)


def _has_rules(plan: Plan) -> bool:
    return any(run.method.optimizer != "sgd" for run in plan.runs)


def _has_schedules(plan: Plan) -> bool:
    return any(run.method.schedule != "constant" for run in plan.runs)


def _head(plan: Plan, random: bool) -> str:
    limit = divergence_limit(plan.problem.objective, plan.start)
    lines = ['"""A race of gradient descents, exported from sgdviz. It needs only NumPy."""', ""]
    lines += ["import numpy as np", ""]
    # Below the second line, where no title can be taken for the declaration of an encoding.
    if title := "".join(letter if letter.isprintable() else " " for letter in plan.scene.title).strip():
        lines.append(f"# {title}")
    lines.append(f"START = {plan.start[0]!r}, {plan.start[1]!r}  # w, b")
    if random:
        lines.append(f"SEED = {plan.scene.seed}  # of the random batches")
    lines.append(f"LIMIT = {limit:.10g}  # a run whose w or b grows past this has diverged")
    return "\n".join(lines)


def _train(plan: Plan) -> str:
    rule, schedule = _has_rules(plan), _has_schedules(plan)
    rate = "next(lr)" if _has_changes(plan) else "lr"
    factors = [rate, *["schedule(t, updates)"] * schedule, "direction(g)" if rule else "g"]
    return f"""def train(batches, updates, lr{", direction" * rule}{", schedule" * schedule}):
    weights, records_read, path_length = np.array(START), 0, 0.0
    for t in range(updates):
        batch = next(batches)
        g = gradient(*weights, x[batch], y[batch])
        moved = weights - {" * ".join(factors)}
        if not np.all(np.abs(moved) <= LIMIT):
            return t, records_read, *weights, path_length, f"  diverged at update {{t + 1:,}}"
        records_read += len(batch)
        path_length += np.linalg.norm(moved - weights)
        weights = moved
    return updates, records_read, *weights, path_length, \"\""""


def _generated_data(plan: Plan) -> list[str]:
    scene, model = plan.scene, plan.problem.objective.model
    assert scene.true is not None
    w, b = scene.true
    y = model.code.generated_y.format(w=w, b=b, noise=scene.noise).replace("+ -", "- ")
    lines = [
        f"n = {plan.problem.n:_}",
        f"rng = np.random.default_rng({scene.data_seed})",
        "x = rng.uniform({!r}, {!r}, n)".format(*scene.x_range or ()),
        f"y = {y}",
    ]
    if scene.outliers:
        lines.append(f"outliers = rng.permutation(n)[:{scene.outliers}]")
        if model.classifies:
            lines.append("y[outliers] = 1 - y[outliers]")
        else:
            lines.append("throw = rng.uniform(-1, 1, len(outliers))")
            lines.append("y[outliers] += (np.ptp(y) or 1) * (throw + np.copysign(1.5, throw))")
    if scene.sorted:
        lines.append("x, y = np.sort(x), y[np.argsort(x)]")
    return lines


def _scaling(plan: Plan) -> list[str]:
    if plan.problem.scaling is None:
        return []
    mean = "x.mean()" if plan.problem.objective.model.centres else "0"
    return [f"mean, deviation = {mean}, x.std()", "x = (x - mean) / deviation"]


def _race(plan: Plan) -> list[str]:
    names = [run.name.translate(_SPELT) for run in plan.runs]
    lines = []
    if plan.clock.name != "steps":
        lines.append(
            f"# Each run makes as many updates as fit in {plan.clock.length:,} of {plan.clock.unit}."
        )
    lines += [
        "runs = {",
        *(f'    "{name}": {_call(plan, run)},' for name, run in zip(names, plan.runs, strict=True)),
        "}",
    ]
    best, width = plan.problem.best_fit, max(map(len, [*names, "Run"]))
    w, b, cost = (*best.weights, best.cost) if best else (1, 1, 1)
    weight = _style(max(abs(w), abs(b)), 3)
    columns = [
        ("Updates", "updates", ","),
        ("Records read", "records_read", ","),
        ("w", "w", weight),
        ("b", "b", weight),
        ("Cost", "cost(w, b)", _style(cost, 4)),
        ("Path length", "path_length", _style(max(abs(w), abs(b)), 2)),
    ]
    heading = "Run".ljust(width) + "".join(f" {title:>12}" for title, _, _ in columns)
    cells = [f" {{{value}:12{style}}}" for _, value, style in columns]
    lines += [
        f'print("{heading}")',
        "for name, (updates, records_read, w, b, path_length, remark) in runs.items():",
        f'    row = f"{{name:{width}}}{"".join(cells[:4])}"',
        f'    print(f"{{row}}{"".join(cells[4:])}{{remark}}")',
    ]
    if plan.problem.scaling:
        units = "w = {{{}:.6g}}, b = {{{}:.6g}}".format(*plan.problem.objective.model.code.file_units)
        lines.append(f'    print(f"    for x in its own units: {units}")')
    return lines


def _style(size: float, decimals: int) -> str:
    return f".{decimals}f" if 0.01 <= size < 1e6 else ".3e"


def _call(plan: Plan, run: RunPlan) -> str:
    method, sampling = run.method, _sampling(plan, run)
    size = "" if sampling == "all" else f"{method.batch_size:_}"
    lr, schedule = repr(method.lr), method.schedule
    if _has_changes(plan):
        size, lr = staged(run.segments, "batch_size"), staged(run.segments, "lr")
        schedule = stretched(run.segments)
    arguments = [f"{BATCHES[sampling][0]}({size})", f"updates={run.updates:_}", f"lr={lr}"]
    if _has_rules(plan):
        constants = (
            repr(getattr(method, name)).strip("()") for name in OPTIMIZERS[method.optimizer].constants
        )
        arguments.append(f"direction={method.optimizer}({', '.join(constants)})")
    if _has_schedules(plan):
        arguments.append(f"schedule={schedule}")
    return f"train({', '.join(arguments)})"
