"""A scene: everything that sets up one race and how it is shown.

Each setting is declared here once. The command line, lesson files and the controls all read `SETTINGS`.
"""

from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal

from sgdviz.core.batches import SAMPLINGS
from sgdviz.core.data import MAX_RECORDS, Point
from sgdviz.core.method import Method
from sgdviz.core.models import MODELS
from sgdviz.core.optimizers import OPTIMIZERS
from sgdviz.core.schedules import SCHEDULES
from sgdviz.lessons.columns import Columns
from sgdviz.lessons.kinds import (
    BatchSize,
    Choice,
    Flag,
    Kind,
    NameOrNumber,
    Real,
    Reals,
    TableSource,
    Text,
    Whole,
    WholeOrAll,
)

MAX_RUNS = 6
MAX_RECORDED_STEPS = 1_000_000
MAX_STREAMED_STEPS = 100_000_000
VIEWS = {"fit": "Fit", "cost": "Cost", "noise": "Noise", "many": "Many runs", "map": "Map"}
CLOCKS = ("steps", "budget", "time")

Group = Literal["runs", "race", "generated data", "table", "picture", "teaching"]


class SettingError(ValueError):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"{key} {problem}")
        self.key = key
        self.problem = problem


@dataclass(frozen=True)
class Setting:
    name: str
    group: Group
    kind: Kind
    about: str
    default: object

    @property
    def key(self) -> str:
        """Its spelling in lesson files and, after two dashes, on the command line."""
        return self.name.replace("_", "-")

    def check(self, value: object) -> object:
        if value is None and self.default is None:
            return None
        try:
            return self._check_each_run(value) if self.group == "runs" else self.kind.check(value)
        except ValueError as error:
            raise SettingError(self.key, str(error)) from None

    def _check_each_run(self, value: object) -> tuple[object, ...]:
        values = list(value) if isinstance(value, list | tuple) else [value]
        if isinstance(self.kind, Reals) and not any(isinstance(part, list | tuple) for part in values):
            width = len(self.kind.parts)
            values = [values[at : at + width] for at in range(0, len(values), width)]
        if not 1 <= len(values) <= MAX_RUNS:
            raise ValueError(f"takes 1 to {MAX_RUNS} values, one for each run, not {len(values)}")
        return tuple(self.kind.check(each) for each in values)


def _setting(default: object, group: Group, kind: Kind, about: str) -> Any:
    return field(default=default, metadata={"group": group, "kind": kind, "about": about})


_SEED = Whole(0, 2**63 - 1)
_DECAY = Real(0, 0.999999)
_COORDINATE = Real(-1e15, 1e15)
_POINT = Reals(("W", "B"), _COORDINATE)


@dataclass(frozen=True)
class Scene:
    """None leaves a setting to the model and data. Settings of runs hold one value for all, or one each."""

    title: str = _setting("", "teaching", Text(200), "the scene's heading")
    question: str = _setting("", "teaching", Text(500), "what the class is asked before the race")
    takeaway: str = _setting("", "teaching", Text(500), "what the race shows")

    batch_size: tuple[BatchSize, ...] | None = _setting(
        None, "runs", WholeOrAll(Whole(1, 10**12)), "records in a batch, or all (default: all 50 1)"
    )
    lr: tuple[float, ...] | None = _setting(
        None, "runs", Real(1e-100, 1e6), "learning rate η (default: 0.1, or what the model and data need)"
    )
    optimizer: tuple[str, ...] = _setting(
        (Method.optimizer,), "runs", Choice(tuple(OPTIMIZERS)), "update rule"
    )
    momentum: tuple[float, ...] = _setting((Method.momentum,), "runs", _DECAY, "for momentum and nesterov")
    betas: tuple[Point, ...] = _setting((Method.betas,), "runs", Reals(("B1", "B2"), _DECAY), "for adam")
    alpha: tuple[float, ...] = _setting((Method.alpha,), "runs", _DECAY, "for rmsprop")
    sampling: tuple[str, ...] = _setting(
        (Method.sampling,), "runs", Choice(tuple(SAMPLINGS)), "how batches are drawn"
    )
    schedule: tuple[str, ...] = _setting(
        (Method.schedule,), "runs", Choice(tuple(SCHEDULES)), "how η falls during the run"
    )
    visible: tuple[bool, ...] = _setting((True,), "runs", Flag(), "whether the run is drawn")

    seed: int = _setting(0, "race", _SEED, "seed of the random batches")
    start: Point | None = _setting(None, "race", _POINT, "start point (default: -1 -1; 0 0 for a table)")
    steps: int | None = _setting(
        None, "race", Whole(1, MAX_STREAMED_STEPS), "race on equal updates: how many (default: 100)"
    )
    budget: int | None = _setting(None, "race", Whole(1, 10**15), "race on equal records: how many")
    time: float | None = _setting(None, "race", Real(1e-3, 1e15), "race on equal modelled time: how long")
    overhead: float = _setting(1.0, "race", Real(0, 1e6), "modelled time that every update takes")
    parallel: float = _setting(50.0, "race", Real(1e-3, 1e9), "records handled in one unit of modelled time")
    model: str | None = _setting(
        None, "race", Choice(tuple(MODELS)), "model (default: line; logistic for a table of two labels)"
    )
    scale: bool | None = _setting(None, "race", Flag(), "standardise x (default: only for a table)")

    records: int | None = _setting(None, "generated data", Whole(2, MAX_RECORDS), "how many (default: 1000)")
    data_seed: int = _setting(42, "generated data", _SEED, "seed of the data")
    noise: float | None = _setting(None, "generated data", Real(0, 1e9), "size of the errors (default: 0.5)")
    true: Point | None = _setting(None, "generated data", _POINT, "the generating w and b (default: 3 2)")
    x_range: Point | None = _setting(
        None, "generated data", Reals(("LO", "HI"), _COORDINATE, rising=True), "range of x (default: 0 2)"
    )
    outliers: int = _setting(0, "generated data", Whole(0, MAX_RECORDS), "how many records lie far off")
    sorted: bool = _setting(False, "generated data", Flag(), "sort the records by x")

    table: Path | Columns | None = _setting(
        None, "table", TableSource(), "a table in place of generated data"
    )
    x: str | None = _setting(None, "table", NameOrNumber(), "column of x, by name or by number from 1")
    y: str | None = _setting(None, "table", NameOrNumber(), "column of y, by name or by number from 1")
    sheet: str | None = _setting(None, "table", NameOrNumber(), "sheet, by name or by number from 1")

    view: str = _setting("fit", "picture", Choice(tuple(VIEWS)), "side view")
    enlarged: bool = _setting(False, "picture", Flag(), "the side view fills the stage")
    selected: int | None = _setting(
        None, "picture", Whole(1, MAX_RUNS), "the selected run, from 1 (default: the mini-batch run)"
    )
    close_up: bool = _setting(True, "picture", Flag(), "show the close-up of the valley")
    bounds: tuple[float, float, float, float] | None = _setting(
        None,
        "picture",
        Reals(("W_LO", "W_HI", "B_LO", "B_HI"), _COORDINATE, rising=True),
        "what the landscape must show (default: the start and the best fit)",
    )
    excess: bool = _setting(False, "picture", Flag(), "Cost shows the excess over the best cost")
    ring: float = _setting(0.25, "picture", Real(1e-12, 1e12), "radius of the target ring in Many runs")
    chart: bool = _setting(False, "picture", Flag(), "Many runs charts the share against batch size")
    at: float | None = _setting(
        None, "picture", Real(0, 1e15), "where on the clock the picture stands (default: the end)"
    )

    stepwise: bool = _setting(False, "teaching", Flag(), "each press makes one update")
    replays: int = _setting(0, "teaching", Whole(0, 20), "presses that replay with new random batches")
    then_view: str | None = _setting(
        None, "teaching", Choice(tuple(VIEWS)), "side view to show before the takeaway"
    )

    def __post_init__(self) -> None:
        for setting in SETTINGS.values():
            if (value := getattr(self, setting.name)) is not setting.default:
                object.__setattr__(self, setting.name, setting.check(value))
        clocks = [name for name in CLOCKS if getattr(self, name) is not None]
        if len(clocks) > 1:
            raise SettingError(clocks[1], f"cannot go with {clocks[0]}: a race has one clock")
        runs = self.run_count
        for setting in RUN_SETTINGS:
            count = len(getattr(self, setting.name) or ())
            if count > 1 and count != runs:
                advice = f"has {count} values for {runs} runs: give one for all, or as many as batch-size has"
                raise SettingError(setting.key, advice)
        if self.selected is not None and self.selected > runs:
            raise SettingError("selected", f"is {self.selected}, but the last run is number {runs}")

    @property
    def run_count(self) -> int:
        if self.batch_size is None:
            return 3
        if len(self.batch_size) > 1:
            return len(self.batch_size)
        return max(len(getattr(self, setting.name) or ()) for setting in RUN_SETTINGS)

    @property
    def clock(self) -> str:
        """The name of the setting that holds the race's length."""
        return next((name for name in CLOCKS if getattr(self, name) is not None), "steps")

    def each_run(self, name: str) -> tuple[Any, ...]:
        values: tuple[Any, ...] = getattr(self, name)
        return values * self.run_count if len(values) == 1 else values

    def changed(self, **changes: Any) -> "Scene":
        """A copy with these settings. Setting one clock unsets the others."""
        if any(name in changes for name in CLOCKS):
            changes = dict.fromkeys(CLOCKS) | changes
        return replace(self, **changes)


SETTINGS = {each.name: Setting(each.name, default=each.default, **each.metadata) for each in fields(Scene)}
RUN_SETTINGS = tuple(setting for setting in SETTINGS.values() if setting.group == "runs")


def later_seed(seed: int, draws: int) -> int:
    return (seed + draws) % (_SEED.high + 1)
