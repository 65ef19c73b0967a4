"""The final scoreboard as text and as JSON."""

import json
import math

from sgdviz.core.data import Weights
from sgdviz.race.captions import data_notes
from sgdviz.race.names import changes_in_words
from sgdviz.race.standings import Standing


def as_text(standings: list[Standing]) -> str:
    plan = standings[0].plan
    problem = plan.problem
    shows_accuracy = problem.objective.classes is not None and not problem.two_weights
    headings = ["Run", "Batch", "Records read", "Updates", "Epochs", *"wb" * problem.two_weights, "Cost"]
    rows = [
        [
            *headings,
            "Path length",
            *["Accuracy"] * shows_accuracy,
            *["Held-out cost"] * bool(problem.held_out),
        ]
    ]
    for each in standings:
        figures = each.figures(problem.figure(each.cost(), 4))
        if shows_accuracy:
            figures.append(f"{each.accuracy():.1%}")
        if (held_out := each.held_out_cost()) is not None:
            figures.append(problem.figure(held_out, 4))
        rows.append([each.run.name, f"{each.run.method.batch_size:,}", f"{each.records_read:,}", *figures])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]
    lines.append("")
    if best := problem.best_fit:
        names = "wb" * problem.two_weights
        weights = "".join(
            f"{name} {problem.figure(each, 3)}, " for name, each in zip(names, best.weights, strict=False)
        )
        lines.append(f"Best fit: {weights}cost {problem.figure(best.cost, 4)}.")
    if problem.scaling and problem.two_weights:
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

    def fit(theta: Weights, cost: float) -> dict[str, object]:
        weights = list(map(_finite, problem.in_file_units(theta)))
        named = dict(zip("wb", weights, strict=True)) if problem.two_weights else {}
        return {**named, "weights": weights, "cost": _finite(cost)}

    best = problem.best_fit
    runs = [
        {
            "name": each.run.name,
            "batch_size": each.run.method.batch_size,
            "updates": each.update,
            "records_read": each.records_read,
            **fit(each.weights, each.cost()),
            **({} if (accuracy := each.accuracy()) is None else {"accuracy": accuracy}),
            **({} if (held_out := each.held_out_cost()) is None else {"holdout_cost": _finite(held_out)}),
            "path_length": each.path_length,
            "diverged_at": each.diverged_at,
        }
        for each in standings
    ]
    optimum = fit(best.weights, best.cost) if best else None
    return json.dumps(
        {"records": problem.n, "skipped": problem.skipped, "optimum": optimum, "runs": runs}, allow_nan=False
    )


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None
