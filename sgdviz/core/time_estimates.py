"""Rough estimates of how long training takes, in seconds. They size chunks and forecast long jobs.

They are constants and not measurements, so that the same run is always cut into the same chunks.
"""

from sgdviz.core.batch_inputs import SMALL_BATCH, has_summary
from sgdviz.core.method import Method
from sgdviz.core.objectives.objective import Objective
from sgdviz.core.optimizers import OPTIMIZERS

CHUNK_SECONDS = 0.01
# A loop in Python keeps the interpreter from the GUI thread, so it must end well within a frame.
LOOP_SECONDS = 0.003
# The weights in the path of one such loop: 2.4 MB.
LOOP_WEIGHTS = 300_000
# Fewer updates than this do not repay the fixed price of running in blocks.
FEWEST_FOR_BLOCKS = 2048
CACHED_RECORDS = 200_000


def mean_batch(n: int, method: Method) -> float:
    return min(method.batch_size, n) if method.sampling == "replace" else n / -(-n // method.batch_size)


def _draw_seconds(n: int) -> float:
    """Choosing one record, which is dearer once the data outgrows the cache."""
    return 1.6e-8 if n <= CACHED_RECORDS else 3e-8


def first_draw_seconds(n: int, method: Method) -> float:
    """A run shuffles a whole epoch, however little of it is read."""
    return n * _draw_seconds(n) if method.sampling == "shuffle" and method.batch_size < n else 0.0


def batch_seconds(objective: Objective, method: Method) -> float:
    """Drawing and summarising one batch: the work that all learning rates share."""
    if method.batch_size >= objective.n:
        return 0.0
    return mean_batch(objective.n, method) * (_draw_seconds(objective.n) + 8e-9)


def gradient_seconds(objective: Objective, method: Method) -> float:
    """One lane's gradient of one batch, within an array."""
    if objective.whole_gradient_is_cheap and method.batch_size >= objective.n:
        return objective.size * objective.record_seconds
    records = 1 if has_summary(objective, method) else mean_batch(objective.n, method)
    return records * objective.record_seconds


def runs_in_blocks(objective: Objective, method: Method) -> bool:
    return (
        objective.is_quadratic
        and OPTIMIZERS[method.optimizer].linear
        and batch_seconds(objective, method) * FEWEST_FOR_BLOCKS < CHUNK_SECONDS
    )


def float_update_seconds(objective: Objective, method: Method) -> float:
    """One update of a single run, made on its own."""
    rule = 1 + len(OPTIMIZERS[method.optimizer].memory)
    records = 1 if has_summary(objective, method) else min(mean_batch(objective.n, method), SMALL_BATCH)
    moving = rule * (3e-6 + 2e-9 * objective.size)
    on_floats = 6e-7 * rule + records * (5e-7 + 1e-7 * objective.model.operations)
    python = on_floats if objective.size == 2 else objective.call_seconds + moving
    return batch_seconds(objective, method) + gradient_seconds(objective, method) + python


def update_seconds(objective: Objective, method: Method) -> float:
    """One update of a long single run."""
    if runs_in_blocks(objective, method):
        return batch_seconds(objective, method) + 4e-8 * (1 + len(OPTIMIZERS[method.optimizer].memory))
    return float_update_seconds(objective, method)


def lane_update_seconds(objective: Objective, method: Method, lanes: int) -> float:
    """One update of that many lanes, once their batches are drawn."""
    rule = 1 + len(OPTIMIZERS[method.optimizer].memory)
    calls = 8e-6 * rule + (8e-6 if has_summary(objective, method) else 3e-5) + objective.call_seconds
    return calls + lanes * (gradient_seconds(objective, method) + 1.2e-8 * rule)


def per_chunk(seconds_each: float, chunk_seconds: float = CHUNK_SECONDS) -> int:
    return max(1, int(chunk_seconds / seconds_each))
