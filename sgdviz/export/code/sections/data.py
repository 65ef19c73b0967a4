"""The code that makes or carries the records, holds some out, and scales them."""

import numpy as np

from sgdviz.core.means import slices
from sgdviz.export.code.sections.text import wrapped
from sgdviz.export.work import ExportError, Work
from sgdviz.race.plan import Plan
from sgdviz.race.problem import Problem
from sgdviz.tables.columns import quoted

MOST_ROWS = 1_000_000
MOST_NUMBERS = 5_000_000
_NUMBERS_AT_ONCE = 40_000

# Lines that set x from each record's class y, and from how far along its curve it is, u.
_PATTERNS = {
    "spiral": (
        "radius, angle = 2 * np.sqrt(u), 2.5 * np.pi * np.sqrt(u) + np.pi * y",
        "x = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])",
    ),
    "moons": (
        "x = np.column_stack([np.cos(np.pi * u) - 0.5, np.sin(np.pi * u) - 0.25])",
        "x[y == 1] *= -1",
    ),
}


def all_records(problem: Problem) -> int:
    """Those held out included."""
    return problem.n + (problem.held_out.n if problem.held_out else 0)


def table_rows(problem: Problem) -> Work[str]:
    """Code that sets ROWS. The names of columns and classes stand only in comments."""
    columns = problem.columns
    assert columns is not None
    rows, width = len(columns.y), len(columns.x_names) + 1
    if rows > (most := min(MOST_ROWS, MOST_NUMBERS // width)):
        raise ExportError(
            f"a script or notebook carries at most {most:,} rows of {width:,} columns, "
            f"and the table has {rows:,}"
        )
    y, classes = columns.targets(problem.objective.model.classifies)
    about = [f"On each line, {', '.join(map(quoted, columns.x_names))} and {quoted(columns.y_name)}."]
    if classes:
        about.append(f"In y, {', '.join(f'{at} is {quoted(name)}' for at, name in enumerate(classes))}.")
    lines = [*wrapped(" ".join(about), "# "), 'ROWS = """']
    for some in slices(rows, _NUMBERS_AT_ONCE // width):
        lines += (
            " ".join(map(repr, row)) for row in np.column_stack([columns.inputs[some], y[some]]).tolist()
        )
        yield some.start / rows
    return "\n".join([*lines, '"""'])


def data_code(plan: Plan) -> str:
    problem = plan.problem
    lines = _read_table(problem) if problem.columns else _generated(plan)
    if not problem.two_weights and problem.objective.inputs.shape[1] == 1 and not problem.columns:
        lines.append("x = x[:, None]  # a column for the one input")
    lines += holdout_lines(plan)
    if problem.columns or problem.held_out:
        lines.append("n = len(x)")
    return "\n".join([*lines, *scaling_lines(problem)])


def holdout_lines(plan: Plan) -> list[str]:
    """They suit arrays and tensors alike."""
    if not (held := plan.problem.held_out):
        return []
    return [
        f"order = np.random.default_rng({plan.scene.data_seed}).permutation(len(x))",
        f"held, kept = order[:{held.n}], np.sort(order[{held.n}:])  # only the kept are trained on",
        "x_held, y_held, x, y = x[held], y[held], x[kept], y[kept]",
    ]


def scaling_lines(problem: Problem, tensors: bool = False) -> list[str]:
    if not problem.scalings:
        return []
    objective = problem.objective
    along = [] if problem.two_weights else ["dim=0" if tensors else "axis=0"]
    mean = f"x.mean({', '.join(along)})" if objective.model.centres else "0"
    lines = [f"mean, deviation = {mean}, x.std({', '.join(along + ['correction=0'] * tensors)})"]
    if problem.held_out and (constant := np.flatnonzero(~objective.inputs.any(axis=0)).tolist()):
        lines.append(f"flat = {constant}  # inputs that vary only among the held-out records")
        lines.append("mean[flat], deviation[flat] = x[0, flat], 1")
    scaled = ("x", "x_held") if problem.held_out else ("x",)
    return [*lines, *(f"{name} = ({name} - mean) / deviation" for name in scaled)]


def _read_table(problem: Problem) -> list[str]:
    numbers = f"np.array(ROWS.split(), dtype=float).reshape(-1, {len(problem.x_names) + 1})"
    if problem.two_weights:
        return [f"x, y = {numbers}.T"]
    whole = ".astype(int)" * (problem.objective.network.outputs > 1)
    return [f"table = {numbers}", f"x, y = table[:, :-1], table[:, -1]{whole}"]


def _generated(plan: Plan) -> list[str]:
    scene, model = plan.scene, plan.problem.objective.model
    lines = [f"n = {all_records(plan.problem):_}", f"rng = np.random.default_rng({scene.data_seed})"]
    if scene.pattern:
        lines.append(
            "y, u = np.arange(n) % 2, rng.uniform(0, 1, n)  # a record's class, and its place on the curve"
        )
        lines += [*_PATTERNS[scene.pattern], f"x += rng.normal(0, {scene.noise!r}, (n, 2))"]
    else:
        (w, b), (low, high) = scene.true or (0, 0), scene.x_range or (0, 0)
        made = f"x = {model.code.generated_x}\ny = {model.code.generated_y}"
        lines.append(made.format(w=w, b=b, low=low, high=high, noise=scene.noise).replace("+ -", "- "))
    if scene.outliers:
        lines.append(f"outliers = rng.permutation(n)[:{scene.outliers}]")
        if model.classifies:
            lines.append("y[outliers] = 1 - y[outliers]")
        else:
            lines.append("throw = rng.uniform(-1, 1, len(outliers))")
            lines.append("y[outliers] += (np.ptp(y) or 1) * (throw + np.copysign(1.5, throw))")
    if scene.sorted:
        lines += [f"order = np.argsort({'x[:, 0]' if scene.pattern else 'x'})", "x, y = x[order], y[order]"]
    return lines
