"""The code that prints where each run ends."""

from sgdviz.export.code.sections.model import weight_names
from sgdviz.export.code.sections.text import indented
from sgdviz.export.code.sections.training import printed_name
from sgdviz.race.plan import Plan

_CELLS_ON_FIRST_LINE = 4


def scoreboard_code(plan: Plan) -> str:
    problem = plan.problem
    weights, best = weight_names(problem.objective), problem.best_fit
    size = max(map(abs, best.weights)) if best else 1
    # A typed landscape's least cost is often zero, which says nothing of the others' size.
    cost_style = _style(best.cost if best else 1, 4) if problem.objective.model.predicts else ".4g"
    columns = [("Updates", "updates", ","), ("Records read", "records_read", ",")]
    if problem.two_weights:
        columns += [(name, name, _style(size, 3)) for name in "wb"]
    columns += [
        ("Cost", f"cost({weights}, x, y)", cost_style),
        ("Path length", "path_length", _style(size, 2)),
    ]
    if problem.objective.classes and not problem.two_weights:
        columns.append(("Accuracy", "accuracy(weights, x, y)", ".1%"))
    if problem.held_out:
        columns.append(("Held out", f"cost({weights}, x_held, y_held)", cost_style))

    width = max(len("Run"), *(len(printed_name(run)) for run in plan.runs))
    heading = "Run".ljust(width) + "".join(f" {title:>12}" for title, _, _ in columns)
    cells = [f" {{{value}:12{style}}}" for _, value, style in columns]
    row = [
        f'row = f"{{name:{width}}}{"".join(cells[:_CELLS_ON_FIRST_LINE])}"',
        f'print(f"{{row}}{"".join(cells[_CELLS_ON_FIRST_LINE:])}{{remark}}")',
    ]
    if problem.scaling and problem.two_weights:
        units = "w = {{{}:.6g}}, b = {{{}:.6g}}".format(*problem.objective.model.code.file_units)
        row.append(f'print(f"    for x in its own units: {units}")')
    loop = f"for name, (updates, records_read, {weights}, path_length, path, remark) in runs.items():"
    return "\n".join([f'print("{heading}")', loop, *indented(row)])


def _style(size: float, decimals: int) -> str:
    return f".{decimals}f" if 0.01 <= size < 1e6 else ".3e"
