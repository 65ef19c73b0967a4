"""Many runs: where the seeds of a run stand, and how many end close at each batch size."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from sgdviz.core.data import Floats, Ints, Point
from sgdviz.generators import quietly, then_result
from sgdviz.race.numbers import rough_duration, short
from sgdviz.race.plan import Plan
from sgdviz.race.region import axis_stretch
from sgdviz.race.trials import Trial, affordable_seeds, filling_in

SEEDS = 200
_FEWER_SEEDS = (SEEDS, 100, 50, 20, 10)
_CLOUD_SECONDS = 3.0
_CHART_SECONDS = 3.0
_MOST_KEPT = 2_000


@dataclass(frozen=True, eq=False)
class Cloud:
    kept: Ints
    """The updates after which positions are known: all of a short run's, and always its last."""
    points: Floats
    """Of shape (kept, seeds, 2). A seed is NaN once it has diverged."""

    def row_at(self, update: int) -> int:
        return int(np.searchsorted(self.kept, update, side="right")) - 1


@dataclass(frozen=True)
class Target:
    """The rings in which a run counts as close. Each is a circle on the landscape, whatever its scales."""

    centres: tuple[Point, ...]
    """The best fit, if there is one, and any other weights that give the same curve."""
    across: float
    up: float

    @classmethod
    def of(cls, plan: Plan) -> "Target":
        best = plan.problem.best_fit
        centres = (
            plan.problem.objective.model.same_fits(*best.weights) if best and plan.problem.two_weights else []
        )
        return cls(tuple(centres), plan.ring / axis_stretch(plan.problem), plan.ring)

    @property
    def words(self) -> str:
        if not self.centres:
            return "There is no best fit, so no ring."
        if self.across == self.up:
            return f"Close: within {short(self.up, 3)} of the best fit."
        return f"Close: in the ring, ±{short(self.across, 2)} in w and ±{short(self.up, 2)} in b."

    def offsets(self, points: Floats) -> Floats:
        """Of each point from its nearest centre, in radii of the ring."""
        each = np.array([(points - centre) / (self.across, self.up) for centre in self.centres])
        return np.asarray(each[np.hypot(each[..., 0], each[..., 1]).argmin(axis=0), np.arange(len(points))])

    def count(self, points: Floats) -> int:
        inside = [np.hypot(*((points - centre) / (self.across, self.up)).T) <= 1 for centre in self.centres]
        return int(np.count_nonzero(np.any(inside, axis=0)))


def cloud_job(trial: Trial) -> Iterator[Cloud | str | None]:
    """Delivers the cloud, or a few words on why there is none so far."""
    (seeds,) = affordable_seeds([trial], (*_FEWER_SEEDS, 5, 2, 1), Trial.seconds, _CLOUD_SECONDS)
    if seeds:
        yield from filling_in(_cloud_stages(trial, seeds), trial.seconds(seeds))
    else:
        yield f"one seed takes {rough_duration(trial.seconds(1))}"


def _cloud_stages(trial: Trial, seeds: int) -> Iterator[Cloud | str | None]:
    kept = _kept_updates(trial.updates)
    yield f"running {seeds} seeds: 0%"
    said = 0
    for step in then_result(trial.positions(seeds, keep=kept)):
        if isinstance(step, np.ndarray):
            yield Cloud(kept, step[:, 0])
        else:
            percent = 5 * int(20 * step)
            yield f"running {seeds} seeds: {percent}%" if percent > said else None
            said = percent


def _kept_updates(updates: int) -> Ints:
    """A long race plays on a log timeline, so these give it a new cloud for every frame."""
    if updates <= _MOST_KEPT:
        return np.arange(updates + 1)
    return np.unique([0, *np.geomspace(1, updates, _MOST_KEPT).round().astype(np.int64)])


@dataclass(frozen=True, eq=False)
class Endings:
    """Where the seeds end at each batch size. It holds no ring, so any ring can be counted at once."""

    sizes: tuple[int, ...]
    seeds: tuple[int, ...]
    """For each size; 0 where it would take too long."""
    points: dict[int, Floats]
    """By batch size, for those that are done."""

    @property
    def complete(self) -> bool:
        return len(self.points) == np.count_nonzero(self.seeds)

    def shares(self, target: Target) -> dict[int, float]:
        return {size: target.count(ends) / len(ends) for size, ends in self.points.items()}


def smallest_mostly_close(shares: dict[int, float]) -> int | None:
    return min((size for size, share in shares.items() if share > 0.5), default=None)


def endings_job(trial: Trial) -> Iterator[Endings | None]:
    """The trial at batch 1, 2, 4, … and n, whatever its own batch size."""
    n = trial.problem.n
    sizes = (*(2**power for power in range((n - 1).bit_length())), n)
    trials = [trial.with_batch_size(size) for size in sizes]
    seeds = affordable_seeds(trials, _FEWER_SEEDS, Trial.seconds, _CHART_SECONDS)
    chosen = [(each, count) for each, count in zip(trials, seeds, strict=True) if count]

    def stages() -> Iterator[Endings | None]:
        endings = Endings(sizes, tuple(seeds), {})
        yield endings
        for each, count in chosen:
            ends = yield from quietly(each.positions(count))
            endings = replace(endings, points=endings.points | {each.method.batch_size: ends[0, 0]})
            yield endings

    yield from filling_in(stages(), sum(each.seconds(count) for each, count in chosen))
