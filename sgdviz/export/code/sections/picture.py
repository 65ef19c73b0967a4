"""The code that draws the contours and the paths with Matplotlib."""

from sgdviz.core.models.model import Bounds
from sgdviz.export.code.sections.text import function, indented, top_level, wrapped
from sgdviz.export.code.sections.training import updates_per_point
from sgdviz.race.numbers import round_down
from sgdviz.race.plan import Plan
from sgdviz.race.region import Region, axis_stretch

# By a run's style, as in the light theme. That is not imported, because it would load Qt.
RUN_COLOURS = ("#9c6400", "#15181e", "#007d57", "#8a35c2", "#c22f55", "#0a66c9")
_RUN_MARKERS = "sDo^v*"
_CONTOUR_SECONDS = 3
_FEWEST_RECORDS = 20

_LANDSCAPE = """def draw_contours(across, up, heights):
    known = np.unique(heights[np.isfinite(heights)])
    if len(known) > 1:
        levels = np.unique(np.quantile(known, np.linspace(0, 1, 14) ** 2))  # in a bowl, evenly spaced rings
        plt.contourf(across, up, heights, levels, colors=plt.cm.Blues(np.linspace(0.3, 0.02, len(levels))))
        thin = dict(colors="#627699", linewidths=0.6, linestyles="solid")
        plt.clabel(plt.contour(across, up, heights, levels[1:-1], **thin), fmt="%.3g", fontsize=8)"""


def picture_code(plan: Plan) -> str:
    """It defines `draw()`, which needs `plt`."""
    problem = plan.problem
    cells = 120 if problem.two_weights else 50
    records, sampling, notes = _records_for_contours(plan, cells)
    if (every := updates_per_point(plan)) > 1:
        notes.append(f"The paths join one update in {every:,}.")
    if problem.two_weights:
        model, stretch = problem.objective.model, axis_stretch(problem)
        paths = ["paths = [np.array(path) for *_, path, _ in runs.values()]"]
        best, height = "BEST", f"cost(w, b, {records})"
        labels = model.w_label + " (x standardised)" * bool(problem.scaling), model.b_label
        title = '"The cost, and each run\'s path"'
    else:
        stretch = 1
        paths = [
            "origin, directions, share = plane_of_paths()",
            "paths = [(np.array(path) - origin) @ directions.T for *_, path, _ in runs.values()]",
        ]
        best, height = "(0, 0)", f"cost(origin + (w, b) @ directions, {records})"
        labels = "first direction of the slice", "second direction"
        held = "with {share:.0%} of the paths' movement"
        title = f'f"A slice through {problem.objective.size:,} weights, {held}"'
        notes.insert(0, "A run's real cost is not the slice's.")
    draw = [
        *paths,
        *_view(plan, best, stretch),
        f"across, up = np.linspace(low, high, {cells}).T",
        *sampling,
        f"heights = np.array([[{height} for w in across] for b in up])",
        'plt.figure(figsize=(9, 7), layout="compressed")',
        "draw_contours(across, up, heights)",
        "for at, (path, (name, colour, marker)) in enumerate(zip(paths, LOOKS)):",
        '    end = dict(marker=marker, markevery=[-1], markersize=9, markeredgecolor="white", mew=0.5)',
        "    plt.plot(*path.T, color=colour, label=name, zorder=10 - at, **end)",
        'plt.plot(*paths[0][0], "o", color="white", markeredgecolor="black", zorder=11, label="Start")',
        *[f'plt.plot(*{best}, "k+", markersize=14, zorder=11, label="Best fit")'] * bool(problem.best_fit),
        f"plt.gca().set(xlim=across[[0, -1]], ylim=up[[0, -1]]{', aspect=1' * (stretch == 1)})",
        f'plt.gca().set(xlabel="{labels[0]}", ylabel="{labels[1]}")',
        f"plt.suptitle({title})",
        *[f'plt.title("{" ".join(notes)}", fontsize=9)'] * bool(notes),
        'plt.figlegend(loc="outside lower center", ncols=3, frameon=False)',
        'plt.show()  # or plt.savefig("paths.png")',
    ]
    functions = [_LANDSCAPE, *[_plane(plan)] * (not problem.two_weights), function("draw()", *draw)]
    return top_level([_constants(plan), *functions])


def _constants(plan: Plan) -> str:
    looks = (f'("{run.name}", "{RUN_COLOURS[run.style]}", "{_RUN_MARKERS[run.style]}"),' for run in plan.runs)
    lines = ["# The rest only draws the picture.", "LOOKS = [  # a name, a colour and a marker for each run"]
    lines += [*indented(looks), "]"]
    if best := plan.problem.best_fit:
        numbers = ", ".join(f"{weight:.10g}" for weight in best.weights)
        if plan.problem.two_weights:
            lines.append(f"BEST = {numbers}  # the weights of least cost")
        else:
            lines += ["BEST = [  # the weights of least cost", *wrapped(numbers, "    "), "]"]
    return "\n".join(lines)


def _records_for_contours(plan: Plan, cells: int) -> tuple[str, list[str], list[str]]:
    """The arguments for `cost`, the lines that they need, and what the title must say of them."""
    objective = plan.problem.objective
    affordable = _CONTOUR_SECONDS / (cells**2 * objective.record_seconds)
    size = max(int(round_down(affordable, 1)), _FEWEST_RECORDS)
    if objective.n <= size or not objective.model.predicts:
        return "x, y", [], []
    lines = [
        f"some = np.random.default_rng(0).permutation(n)[:{size:_}]",
        "some_x, some_y = x[some], y[some]",
    ]
    return "some_x, some_y", lines, [f"The contours are from {size:,} of the records."]


def _view(plan: Plan, best: str, stretch: float) -> list[str]:
    """Lines that set the corners `low` and `high`."""
    problem = plan.problem
    if bounds := _fixed_bounds(plan):
        return [f"low, high = {bounds[::2]}, {bounds[1::2]}"]
    if problem.two_weights:
        shown = "[path for path in paths if cost(*path[-1], x, y) < cost(*START, x, y)]  # no runaways"
    else:
        shown = "[path for path, (*_, remark) in zip(paths, runs.values()) if not remark]  # no runaways"
    spans = "np.ptp(points, axis=0)"
    margin = f"{spans}.max() / 4 or 1"
    if stretch != 1:
        units = f"np.array([{stretch:.3g}, 1])"
        margin = f"(({spans} * {units}).max() / 4 or 1) / {units}"
    return [
        f"in_view = {shown}",
        f"points = np.vstack([paths[0][0], {f'{best}, ' * bool(problem.best_fit)}*in_view])",
        f"margin = {margin}",
        "low, high = points.min(axis=0) - margin, points.max(axis=0) + margin",
    ]


def _fixed_bounds(plan: Plan) -> Bounds | None:
    """A slice's axes may point the other way in the app, so its bounds would mean something else."""
    if not plan.problem.two_weights:
        return None
    usual, (w, b) = plan.problem.objective.model.defaults.bounds, plan.start
    return plan.scene.bounds or (usual if usual and Region(*usual).holds((w, b)) else None)


def _plane(plan: Plan) -> str:
    """The same plane as `race.slicing` finds."""
    return function(
        "plane_of_paths()",
        "paths = [path for *_, path, remark in runs.values() if not remark]",
        "paths = paths or [path for *_, path, _ in runs.values()]  # if all diverge",
        "points = np.array([path[int(t)] for path in paths for t in np.linspace(0, len(path) - 1, 200)])",
        f"origin = {'np.array(BEST)' if plan.problem.best_fit else 'points.mean(axis=0)'}",
        "directions = np.linalg.svd(points - origin, full_matrices=False)[2][:2]  # of most movement",
        "directions[directions @ (START - origin) > 0] *= -1  # the start goes to the lower left",
        "movement = points.var(axis=0).sum()",
        "return origin, directions, (points @ directions.T).var(axis=0).sum() / movement if movement else 1",
    )
