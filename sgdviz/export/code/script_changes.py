"""The parts of the exported code for runs whose η or batch size changes on the way."""

from collections.abc import Iterable

from sgdviz.core.schedules import SCHEDULES
from sgdviz.core.segments import Segments
from sgdviz.export.code.script_batches import BATCHES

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


def schedule_function(name: str) -> str:
    return f"def {name}(t, updates):\n    return {SCHEDULES[name].code.format(updates='updates', maths='np')}"


def changing_loop(segments: Segments, seed: int) -> list[str]:
    """Lines that open a loop in which `batch` and `lr` are those of each update. The body is the caller's."""
    method = segments.at(0).method
    lines = [f"n, SEED = len(x), {seed}", CHANGING_BATCHES[method.sampling], STAGES]
    lines.append(f"batches = {BATCHES[method.sampling][0]}({staged(segments, 'batch_size')})")
    lines.append(f"rates = {staged(segments, 'lr')}")
    if method.schedule != "constant":
        lines += [schedule_function(method.schedule), STRETCHED, f"share = {stretched(segments)}"]
        lines.append(f"rates = (lr * float(share(t, {segments.updates})) for t, lr in enumerate(rates))")
    return [*lines, "for batch, lr in zip(batches, rates):"]


def _call(function: str, arguments: Iterable[object]) -> str:
    return f"{function}({', '.join(map(str, arguments))})"
