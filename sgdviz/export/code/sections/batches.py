"""The code that draws a run's batches."""

from collections.abc import Sequence

from sgdviz.core.segments import Segments
from sgdviz.export.code.sections.stages import staged, varies
from sgdviz.export.code.sections.text import function, indented, top_level

_FUNCTION_NAMES = {
    "all": "every_record",
    "shuffle": "shuffled",
    "replace": "with_replacement",
    "in-order": "in_order",
}
_EPOCH_ORDERS = {"shuffle": "rng.permutation(n)  # a new order for each epoch", "in-order": "np.arange(n)"}


def sampling_of(run: Segments) -> str:
    """It is "all" if every batch is the whole data, whatever the sampling was set to."""
    return "all" if all(segment.full_batch for segment in run) else run.at(0).method.sampling


def is_random(run: Segments) -> bool:
    return sampling_of(run) in ("shuffle", "replace")


def batch_functions(runs: Sequence[Segments]) -> str:
    """If any run changes its batch size, they all take a size for each update."""
    return top_level(_function(run, varies(runs, "batch_size")) for run in runs)


def batches_call(run: Segments, runs: Sequence[Segments]) -> str:
    size = staged(run, "batch_size") if varies(runs, "batch_size") else f"{run.at(0).method.batch_size:_}"
    return f"{_FUNCTION_NAMES[sampling_of(run)]}({'' if sampling_of(run) == 'all' else size})"


def _function(run: Segments, changing: bool) -> str:
    sampling = sampling_of(run)
    name = _FUNCTION_NAMES[sampling]
    if sampling == "all":
        return function(f"{name}()", "while True:", "    yield np.arange(n)")
    opening = ["rng = np.random.default_rng(SEED)"] * is_random(run)
    if sampling == "replace":
        draw = ["yield rng.integers(0, n, size)"]
    elif changing:
        opening.append("unread = []")
        draw = ["if len(unread) == 0:", f"    unread = {_EPOCH_ORDERS[sampling]}"]
        draw += ["yield unread[:size]", "unread = unread[size:]"]
    else:
        draw = [f"order = {_EPOCH_ORDERS[sampling]}", "for first in range(0, n, size):"]
        draw.append("    yield order[first : first + size]")
    if not changing:
        return function(f"{name}(size)", *opening, "while True:", *indented(draw))
    whole = ["if size == n:", "    yield np.arange(n)", "    continue"]
    return function(f"{name}(sizes)", *opening, "for size in sizes:", *indented(whole + draw))
