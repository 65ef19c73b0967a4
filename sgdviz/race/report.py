"""The final scoreboard as text and as JSON."""

import json
import math

from sgdviz.core.data import Weights
from sgdviz.race.captions import data_notes
from sgdviz.race.names import changes_in_words
from sgdviz.race.standings import Standing

_HEADINGS = ("Run", "Batch", "Records read", "Updates", "Epochs", "w", "b", "Cost", "Path length")


def as_text(standings: list[Standing]) -> str:
    plan = standings[0].plan
    problem = plan.problem
    rows = [_HEADINGS] + [
        (
            each.run.name,
            f"{each.run.method.batch_size:,}",
            f"{each.records_read:,}",
            *each.figures(problem.figure(each.cost(), 4)),
        )
        for each in standings
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]
    lines.append("")
    if best := problem.best_fit:
        w, b = best.weights
        figure = problem.figure
        lines.append(f"Best fit: w {figure(w, 3)}, b {figure(b, 3)}, cost {figure(best.cost, 4)}.")
    if problem.scaling:
        lines.append(f"{problem.x_name} is standardised, and w and b above are in those units.")
    lines += data_notes(problem)
    if problem.columns and (code := problem.columns.likely_missing) is not None:
        lines.append(f"--missing {code:g} skips those rows.")
    if plan.clock.name == "time":
        lines.append(
            f"Time is modelled: {plan.scene.overhead:g} an update + its records / {plan.scene.parallel:g}."
        )
    for each in standings:
        if changes := changes_in_words(each.run.segments):
            lines.append(
                f"{each.run.name}: {'; '.join(f'{text} after update {after:,}' for after, text in changes)}."
            )
        if each.state:
            state = f"diverged at update {each.diverged_at:,}" if each.diverged_at else f"is {each.state}"
            lines.append(f"{each.run.name} {state}: {each.remedy}.")
    # Other programs read a hyphen as a minus sign, but not the typographer's one.
    return "\n".join(lines).replace("−", "-")


def as_json(standings: list[Standing]) -> str:
    problem = standings[0].plan.problem

    def fit(theta: Weights, cost: float) -> dict[str, float | None]:
        values = (*problem.in_file_units(theta), cost)
        return {
            name: value if math.isfinite(value) else None
            for name, value in zip(("w", "b", "cost"), values, strict=True)
        }

    best = problem.best_fit
    runs = [
        {
            "name": each.run.name,
            "batch_size": each.run.method.batch_size,
            "updates": each.update,
            "records_read": each.records_read,
            **fit(each.weights, each.cost()),
            "path_length": each.path_length,
            "diverged_at": each.diverged_at,
        }
        for each in standings
    ]
    optimum = fit(best.weights, best.cost) if best else None
    return json.dumps(
        {"records": problem.n, "skipped": problem.skipped, "optimum": optimum, "runs": runs}, allow_nan=False
    )
