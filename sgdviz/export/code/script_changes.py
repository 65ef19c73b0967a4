"""The parts of the take-home script for runs whose η or batch size changes on the way."""

from collections.abc import Iterable

from sgdviz.core.segments import Segments

STAGES = """def stages(*pairs):
    for updates, value in pairs:  # each value holds for so many updates
        for _ in range(updates):
            yield value"""

STRETCHED = """def stretched(schedule, length, *parts):
    def share(t, updates):  # after a change, the rest of the schedule spans the updates that remain
        after, first, each = max(part for part in parts if part[0] <= t)
        return schedule(first + (t - after) * each, length)

    return share"""

_BY_EPOCH = """def {name}(sizes):{opening}
    unread = []
    for size in sizes:
        if size == n:
            yield np.arange(n)
            continue
        if len(unread) == 0:
            unread = {order}
        yield unread[:size]
        unread = unread[size:]"""
_RANDOM = "\n    rng = np.random.default_rng(SEED)"

# By sampling: the text of a function that takes a size for each update.
CHANGING_BATCHES = {
    "shuffle": _BY_EPOCH.format(name="shuffled", opening=_RANDOM, order="rng.permutation(n)"),
    "in-order": _BY_EPOCH.format(name="in_order", opening="", order="np.arange(n)"),
    "replace": f"""def with_replacement(sizes):{_RANDOM}
    for size in sizes:
        yield np.arange(n) if size == n else rng.integers(0, n, size)""",
}


def staged(segments: Segments, setting: str) -> str:
    """A call that gives the setting's value for each update."""
    return _call("stages", ((each.last - each.after, getattr(each.method, setting)) for each in segments))


def stretched(segments: Segments) -> str:
    first = segments.at(0)
    parts = ((each.after, float(each.schedule[0]), float(each.schedule[1])) for each in segments)
    return _call("stretched", (first.method.schedule, first.schedule[2], *parts))


def _call(function: str, arguments: Iterable[object]) -> str:
    return f"{function}({', '.join(map(str, arguments))})"
