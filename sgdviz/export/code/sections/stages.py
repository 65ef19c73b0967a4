"""The code for an η or a batch size that changes on the way, and for schedules."""

from collections.abc import Iterable

from sgdviz.core.schedules import SCHEDULES
from sgdviz.core.segments import Segments
from sgdviz.export.code.sections.text import function

STAGES = """def stages(*pairs):
    for updates, value in pairs:  # each value holds for so many updates
        for _ in range(updates):
            yield value"""

STRETCHED = """def stretched(schedule, length, *parts):
    def share(t, updates):  # after a change, the rest of the schedule spans the updates that remain
        after, first, each = max(part for part in parts if part[0] <= t)
        return schedule(first + (t - after) * each, length)

    return share"""


def varies(runs: Iterable[Segments], setting: str) -> bool:
    """Whether the setting changes within any of the runs."""
    return any(len({getattr(segment.method, setting) for segment in run}) > 1 for run in runs)


def staged(run: Segments, setting: str) -> str:
    """A call that gives the setting's value for each update."""
    return _call("stages", ((each.last - each.after, getattr(each.method, setting)) for each in run))


def schedule_functions(run: Segments) -> list[str]:
    name = run.at(0).method.schedule
    share = SCHEDULES[name].code.format(updates="updates", maths="np")
    return [function(f"{name}(t, updates)", f"return {share}"), *[STRETCHED] * _is_stretched(run)]


def schedule_of(run: Segments) -> str:
    """An expression for the function that gives the share of η at update t."""
    first = run.at(0)
    if not _is_stretched(run):
        return first.method.schedule
    parts = ((each.after, float(each.schedule[0]), float(each.schedule[1])) for each in run)
    return _call("stretched", (first.method.schedule, first.schedule[2], *parts))


def _is_stretched(run: Segments) -> bool:
    """A change of batch size can alter how many updates fit on the clock."""
    return any(each.method.schedule != "constant" and each.schedule[1] != 1 for each in run)


def _call(name: str, arguments: Iterable[object]) -> str:
    return f"{name}({', '.join(map(str, arguments))})"
