"""The scoreboard's rows: where each run stands at a playhead, or at the end of a race too long to keep."""

from collections.abc import Generator
from dataclasses import dataclass

from sgdviz.core.method import Method
from sgdviz.race.numbers import round_down, short
from sgdviz.race.plan import Plan, RunPlan
from sgdviz.race.race import Race
from sgdviz.race.stream import race_chunks

BYTES_PER_NUMBER = 8


@dataclass(frozen=True)
class Standing:
    """Where one run stands after `update` updates."""

    plan: Plan
    run: RunPlan
    update: int
    weights: tuple[float, ...]
    path_length: float
    diverged_at: int | None

    @property
    def method(self) -> Method:
        """That of the latest update."""
        return self.run.segments.at(self.update).method

    @property
    def records_read(self) -> int:
        return int(self.run.segments.records_after(self.update))

    @property
    def epoch(self) -> float:
        return self.records_read / self.plan.problem.n

    @property
    def batch_bytes(self) -> int:
        return self.method.batch_size * (len(self.plan.problem.x_names) + 1) * BYTES_PER_NUMBER

    def cost(self) -> float:
        """May take a pass over the data."""
        return float(self.plan.problem.objective.cost(self.weights))

    def held_out_cost(self) -> float | None:
        held_out = self.plan.problem.held_out
        return float(held_out.cost(self.weights)) if held_out else None

    def accuracy(self) -> float | None:
        """On the records that are trained on. It takes a pass over them."""
        return self.plan.problem.objective.accuracy(self.weights)

    def figures(self, cost: str) -> list[str]:
        """Update, epoch, w and b if there are only those, cost and path length, as they are shown."""
        problem = self.plan.problem
        weights = [problem.figure(weight, 3) for weight in self.weights] if problem.two_weights else []
        epoch = f"{self.epoch:,.{2 if self.epoch < 10_000 else 0}f}"
        return [f"{self.update:,}", epoch, *weights, cost, problem.figure(self.path_length, 2)]

    def batch_filled(self, position: float) -> float:
        """The share of its next update's price that has gone by at this position."""
        clock, segments = self.plan.clock, self.run.segments
        paid, due = (float(clock.position_after(segments, self.update + ahead)) for ahead in (0, 1))
        return min(max((position - paid) / (due - paid), 0), 1)

    @property
    def state(self) -> str:
        """Empty for a healthy run."""
        if self.diverged_at is not None:
            return "diverged"
        return "unstable" if self._past_limit and self.method.batch_size == self.plan.problem.n else ""

    @property
    def remedy(self) -> str:
        problem, limit = self.plan.problem, self.run.stability_limit
        full_batch = self.method.batch_size == problem.n
        if limit is not None and self._past_limit:
            # The limit is that of gradient descent. A noisy run can blow up below it.
            advice = f"use η {'' if full_batch else 'well '}below {short(round_down(limit, 3))}"
        else:
            advice = "use a smaller η" + ("" if full_batch else " or a larger batch")
        return advice + (", or scale x" if problem.needs_scaling else "")

    @property
    def _past_limit(self) -> bool:
        return self.run.stability_limit is not None and self.method.lr > self.run.stability_limit


def standings_at(race: Race, position: float, exact: bool = True) -> list[Standing]:
    """Unless `exact`, a very long run stands at its last kept update, which takes no time to find."""
    plan = race.plan
    result = []
    for run, track, update in zip(plan.runs, race.tracks, race.updates_at(position), strict=True):
        blown = track.diverged_at is not None and plan.clock.updates_by(run.segments, position) > update
        update = update if exact else track.last_kept(update)
        weights, length = track.at(update)
        diverged_at = track.diverged_at if blown else None
        result.append(Standing(plan, run, update, tuple(weights.tolist()), length, diverged_at))
    return result


def final_standings(plan: Plan) -> Generator[float, None, list[Standing]]:
    """Yields its progress, and keeps no path, so its memory does not grow with the steps."""
    result = [Standing(plan, run, 0, plan.start, 0.0, None) for run in plan.runs]
    for part in race_chunks(plan):
        before, chunk = result[part.run], part.chunk
        weights = tuple(chunk.points[-1].tolist()) if len(chunk.points) else before.weights
        length = before.path_length + float(part.step_lengths.sum())
        result[part.run] = Standing(plan, before.run, part.last_update, weights, length, chunk.diverged_at)
        running = (each for each in result if each.diverged_at is None and each.run.updates)
        yield min((each.update / each.run.updates for each in running), default=1.0)
    return result
