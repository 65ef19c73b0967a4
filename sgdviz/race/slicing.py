"""For more than two weights: the plane in which the paths move most."""

from collections.abc import Generator

import numpy as np

from sgdviz.core.data import Floats
from sgdviz.race.plane import Plane
from sgdviz.race.race import Race

_POINTS_OF_A_RUN = 200


def plane_of_paths(race: Race) -> Generator[None, None, Plane]:
    """Through the best fit if there is one, along the paths' first two principal components.

    It is turned within itself to lie as the race's present plane does, so that it never flips.
    """
    objective, points = race.plan.problem.objective, _sample(race)
    best = race.plan.problem.best_fit
    origin = np.array(best.weights) if best else points.mean(axis=0)
    offsets = points - origin
    if not 0 < (size := np.abs(offsets).max()) < np.inf:
        return race.plane
    offsets /= size
    # A few rounds of subspace iteration need only products, so they take turns and scale to many weights.
    basis = np.random.default_rng(0).normal(size=(objective.size, min(10, objective.size)))
    for _ in range(6):
        basis = np.linalg.qr(offsets.T @ (offsets @ basis))[0]
        yield None
    directions = np.linalg.svd(offsets @ basis)[2][:2] @ basis.T
    # A first guess depends on the computer's speed, and a scene should look the same each time it opens.
    if race.plane.share_held is None or race.held_back:
        # The start goes to the lower left, as it is for a line.
        directions[directions @ offsets[0] > 0] *= -1
    else:
        left, _, right = np.linalg.svd(race.plane.directions @ directions.T)
        directions = left @ right @ directions
    return Plane(objective, origin, directions, _share_held(offsets, directions))


def _share_held(offsets: Floats, directions: Floats) -> float:
    moves = offsets - offsets.mean(axis=0)
    whole = float(np.vdot(moves, moves))
    return float(((moves @ directions.T) ** 2).sum()) / whole if whole else 1.0


def _sample(race: Race) -> Floats:
    """Evenly over each run's updates, from the start on. A run that diverges counts only if all do."""
    tracks = [track for track in race.tracks if track.diverged_at is None] or race.tracks
    rows = (
        track.weights[
            [track.row_of(update) for update in np.linspace(0, track.updates, _POINTS_OF_A_RUN).astype(int)]
        ]
        for track in tracks
    )
    return np.concatenate(list(rows))
