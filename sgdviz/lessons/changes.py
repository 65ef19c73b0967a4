"""Changes of a run's learning rate or batch size in mid-race, as a scene holds them."""

from dataclasses import asdict, dataclass
from typing import Any

from sgdviz.core.segments import Change
from sgdviz.lessons.setting_types import ALL, BatchSize, Real, SettingType, Whole, WholeOrAll, number_or_word

MOST_CHANGES = 200
_TYPES: dict[str, SettingType] = {
    "after": Whole(0, 10**15),
    "lr": Real(1e-100, 1e150),
    "batch_size": WholeOrAll(Whole(1, 10**12)),
    "run": Whole(1, 1000),
}
_EXAMPLE = "such as after=200,lr=0.02"


@dataclass(frozen=True)
class RunChange:
    """It holds for the updates that follow number `after`. Without a `run`, from 1, it is for every run."""

    after: int
    lr: float | None = None
    batch_size: BatchSize | None = None
    run: int | None = None

    def on_data(self, n: int) -> Change:
        return Change(self.after, self.lr, n if self.batch_size == ALL else self.batch_size)

    def as_written(self) -> dict[str, Any]:
        return {name.replace("_", "-"): value for name, value in asdict(self).items() if value is not None}


@dataclass(frozen=True)
class Changes:
    """A list of changes, each a RunChange, a dict, or the command line's text."""

    def check(self, value: object) -> tuple[RunChange, ...]:
        values = value if isinstance(value, list | tuple) else [value]
        if len(values) > MOST_CHANGES:
            raise ValueError(f"has {len(values):,} entries; the limit is {MOST_CHANGES}")
        return tuple(map(_checked, values))


def _checked(value: object) -> RunChange:
    if isinstance(value, RunChange):
        value = value.as_written()
    elif isinstance(value, str):
        pairs = (part.partition("=") for part in value.split(","))
        value = {key.strip(): number_or_word(text) for key, _, text in pairs}
    if not isinstance(value, dict):
        raise ValueError(f"must be keys and values, {_EXAMPLE}")
    checked: dict[str, Any] = {}
    for key, each in value.items():
        if (name := str(key).replace("-", "_")) not in _TYPES:
            raise ValueError(f"takes after, lr, batch-size and run, not {str(key)[:40]!r}")
        try:
            checked[name] = _TYPES[name].check(each)
        except ValueError as error:
            raise ValueError(f"has a bad value: {key} {error}") from None
    if "after" not in checked or checked.keys().isdisjoint(("lr", "batch_size")):
        raise ValueError(f"needs after, and lr or batch-size, {_EXAMPLE}")
    return RunChange(**checked)
