"""A scene: everything that sets up one race and how it is shown.

Each setting is declared here once. The command line, lesson files and the controls all read `SETTINGS`.
"""

from collections import ChainMap
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal

from sgdviz.core.batches import SAMPLINGS
from sgdviz.core.data import MAX_RECORDS, Point
from sgdviz.core.method import Method
from sgdviz.core.models import MODELS
from sgdviz.core.optimizers import OPTIMIZERS, optimizers_meant
from sgdviz.core.schedules import SCHEDULES
from sgdviz.lessons.changes import Changes, RunChange
from sgdviz.lessons.further_presses import FurtherPress, FurtherPresses
from sgdviz.lessons.setting_types import (
    BatchSize,
    Choice,
    Flag,
    NameOrNumber,
    OneOrSeveral,
    Real,
    Reals,
    SettingType,
    TableSource,
    Text,
    Whole,
    WholeOrAll,
    Wholes,
)
from sgdviz.lessons.view_types import VIEWS
from sgdviz.tables.columns import Columns

MAX_RUNS = 6
MAX_STREAMED_STEPS = 100_000_000
CLOCKS = ("steps", "budget", "time")
NO_VIEW = "none"
LENGTHS = (*CLOCKS, "epochs")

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
    kind: SettingType
    about: str
    default: object
    label: str = ""
    """What its control in the window is called, if it has one."""

    @property
    def key(self) -> str:
        """Its spelling in lesson files and, after two dashes, on the command line."""
        return self.name.replace("_", "-")

    @property
    def for_presses(self) -> bool:
        """Whether a press may change it."""
        return self.group not in ("table", "teaching") and self.name != "ghosts"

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


def _setting(default: object, group: Group, kind: SettingType, about: str, label: str = "") -> Any:
    return field(default=default, metadata={"group": group, "kind": kind, "about": about, "label": label})


class _OtherScene:
    def check(self, value: object) -> "Scene":
        if not isinstance(value, Scene) or value.ghosts is not None:
            raise ValueError("must be the settings of a scene that has no ghosts of its own")
        return value


def _check_for_press(name: str, value: object) -> object:
    if name not in SETTINGS or not SETTINGS[name].for_presses:
        raise ValueError(f"{name[:40].replace('_', '-')} is not a setting that a press can change")
    if value is None:
        raise ValueError(f"{SETTINGS[name].key} needs a value")
    return SETTINGS[name].check(value)


_SEED = Whole(0, 2**63 - 1)
_DECAY = Real(0, 0.999999)
_COORDINATE = Real(-1e15, 1e15)
_POINT = Reals(("W", "B"), _COORDINATE)


@dataclass(frozen=True)
class Scene:
    """None leaves a setting to the model and data. Settings of runs hold one value for all, or one each."""

    title: str = _setting("", "teaching", Text(200), "the scene's heading", "Title")
    question: str = _setting("", "teaching", Text(500), "what the class is asked before the race", "Question")
    takeaway: str = _setting("", "teaching", Text(500), "what the race shows", "Takeaway")
    notes: str = _setting("", "teaching", Text(10_000), "speaker notes, which the class never sees", "Notes")

    batch_size: tuple[BatchSize, ...] | None = _setting(
        None, "runs", WholeOrAll(Whole(1, 10**12)), "records in a batch, or all (default: all 50 1)"
    )
    lr: tuple[float, ...] | None = _setting(
        None,
        "runs",
        Real(1e-100, 1e150),
        "learning rate η (default: 0.1, or what the model and data need)",
        "Its own η",
    )
    optimizer: tuple[str, ...] = _setting(
        (Method.optimizer,), "runs", Choice(OPTIMIZERS), "update rule", "Optimizer"
    )
    momentum: tuple[float, ...] = _setting(
        (Method.momentum,), "runs", _DECAY, "for momentum and nesterov", "Momentum μ"
    )
    betas: tuple[Point, ...] = _setting(
        (Method.betas,), "runs", Reals(("B1", "B2"), _DECAY), "for adam", "Betas"
    )
    alpha: tuple[float, ...] = _setting((Method.alpha,), "runs", _DECAY, "for rmsprop", "Alpha")
    sampling: tuple[str, ...] = _setting(
        (Method.sampling,), "runs", Choice(SAMPLINGS), "how batches are drawn", "Sampling"
    )
    schedule: tuple[str, ...] = _setting(
        (Method.schedule,), "runs", Choice(SCHEDULES), "how η falls during the run", "Schedule"
    )
    visible: tuple[bool, ...] = _setting((True,), "runs", Flag(), "whether the run is drawn", "Shown")

    seed: int = _setting(0, "race", _SEED, "seed of the random batches", "Seed")
    start: Point | None = _setting(
        None, "race", _POINT, "start point (default: -1 -1; 0 0 for a table)", "Start"
    )
    steps: int | None = _setting(
        None, "race", Whole(1, MAX_STREAMED_STEPS), "race on equal updates: how many (default: 100)"
    )
    budget: int | None = _setting(None, "race", Whole(1, 10**15), "race on equal records: how many")
    epochs: float | None = _setting(None, "race", Real(1e-7, 1e8), "race on equal records: so many times all")
    time: float | None = _setting(None, "race", Real(1e-3, 1e15), "race on equal modelled time: how long")
    overhead: float = _setting(
        1.0, "race", Real(0, 1e6), "modelled time that every update takes", "Time per update"
    )
    parallel: float = _setting(
        50.0, "race", Real(1e-3, 1e9), "records handled in one unit of modelled time", "Records at once"
    )
    change: tuple[RunChange, ...] = _setting(
        (), "race", Changes(), "from an update on, such as after=200,lr=0.02,batch-size=10,run=2; repeatable"
    )
    model: str | None = _setting(
        None, "race", Choice(MODELS), "model (default: line; logistic for a table of two labels)", "Model"
    )
    hidden: tuple[int, ...] = _setting(
        (), "race", Wholes(Whole(1, 10_000), 3), "the sizes of up to three hidden layers", "Hidden layers"
    )
    activation: str = _setting("tanh", "race", Choice(("tanh", "relu")), "of the hidden layers", "Activation")
    cost: str | None = _setting(None, "race", Text(200), "a landscape typed in w and b", "Typed cost")
    holdout: float = _setting(
        0.0, "race", Real(0, 0.9), "share of the records kept out of training", "Held out"
    )
    scale: bool | None = _setting(
        None, "race", Flag(), "standardise x (default: only for a table)", "Standardise x"
    )

    pattern: str | None = _setting(
        None, "generated data", Choice(("spiral", "moons")), "two inputs and two classes", "Pattern"
    )
    records: int | None = _setting(
        None, "generated data", Whole(2, MAX_RECORDS), "how many (default: 1000)", "Records"
    )
    data_seed: int = _setting(42, "generated data", _SEED, "seed of the data", "Data seed")
    noise: float | None = _setting(
        None, "generated data", Real(0, 1e9), "size of the errors (default: 0.5)", "Noise in y"
    )
    true: Point | None = _setting(
        None, "generated data", _POINT, "the generating w and b (default: 3 2)", "True w, b"
    )
    x_range: Point | None = _setting(
        None,
        "generated data",
        Reals(("LO", "HI"), _COORDINATE, rising=True),
        "range of x (default: 0 2)",
        "Range of x",
    )
    outliers: int = _setting(
        0, "generated data", Whole(0, MAX_RECORDS), "how many records lie far off", "Outliers"
    )
    sorted: bool = _setting(False, "generated data", Flag(), "sort the records by x", "Sorted by x")

    table: Path | Columns | None = _setting(
        None, "table", TableSource(), "a table in place of generated data"
    )
    x: str | tuple[str, ...] | None = _setting(
        None,
        "table",
        OneOrSeveral(NameOrNumber(), 1000),
        "column of x, by name or number from 1; repeatable, or all",
    )
    y: str | None = _setting(None, "table", NameOrNumber(), "column of y, by name or by number from 1")
    sheet: str | None = _setting(None, "table", NameOrNumber(), "sheet, by name or by number from 1")
    encoding: str | None = _setting(
        None, "table", Text(40), "how a text table's letters are stored, such as cp1251 or shift_jis"
    )
    header: bool | None = _setting(None, "table", Flag(), "whether the table's first row holds the names")
    missing: float | None = _setting(
        None, "table", Real(-1e150, 1e150), "a number that stands for a missing value, such as -999"
    )

    headline: str = _setting(
        "records",
        "picture",
        Choice(("records", "updates", "cost", "memory", "lr", "path", "accuracy")),
        "the scoreboard's large number",
    )
    record_bytes: int | None = _setting(
        None, "picture", Whole(1, 10**12), "what a record weighs, for memory (default: 8 for each number)"
    )
    figures: bool = _setting(False, "picture", Flag(), "show the table of each run's figures", "Figures")
    view: str | None = _setting(
        None, "picture", Choice(ChainMap[str, Any]({NO_VIEW: None}, VIEWS)), "side view"
    )
    full_landscape: bool = _setting(False, "picture", Flag(), "the landscape fills the stage")
    side_by_side: bool = _setting(
        False, "picture", Flag(), "Noise and Many runs draw a small picture for each run", "Side by side"
    )
    enlarged: bool = _setting(False, "picture", Flag(), "the side view fills the stage")
    selected: int | None = _setting(
        None, "picture", Whole(1, MAX_RUNS), "the selected run, from 1 (default: the mini-batch run)"
    )
    close_up: bool = _setting(False, "picture", Flag(), "show the close-up of the valley")
    bounds: tuple[float, float, float, float] | None = _setting(
        None,
        "picture",
        Reals(("W_LO", "W_HI", "B_LO", "B_HI"), _COORDINATE, rising=True),
        "what the landscape must show (default: the start and the best fit)",
    )
    surface: str = _setting(
        "flat", "picture", Choice(("flat", "valley", "mountain")), "the landscape's shape"
    )
    orbit: Point | None = _setting(
        None,
        "picture",
        Reals(("TURN", "TILT"), Real(-360, 360)),
        "from where the surface is seen, in degrees",
    )
    point: Point | None = _setting(None, "picture", _POINT, "a point of the landscape whose line Fit shows")
    worked: bool = _setting(False, "picture", Flag(), "Fit writes the latest update out", "Worked")
    knee: bool = _setting(
        False, "picture", Flag(), "Map charts the work to a target, by batch size", "Best size"
    )
    target: float | None = _setting(
        None, "picture", Real(1e-300, 1e300), "that chart's target: how far above the best cost", "Target"
    )
    excess: bool = _setting(False, "picture", Flag(), "Cost shows the excess over the best cost", "Excess")
    ring: float | None = _setting(
        None,
        "picture",
        Real(1e-150, 1e150),
        "radius of the ring in Many runs (default: 0.25, or from the data)",
        "Target ring",
    )
    chart: bool = _setting(False, "picture", Flag(), "Many runs charts the share against batch size", "Chart")
    at: float | None = _setting(
        None, "picture", Real(0, 1e15), "where on the clock the picture stands (default: the end)"
    )
    ghosts: "Scene | None" = _setting(
        None, "picture", _OtherScene(), "a second scene, whose finished paths lie faintly under this one's"
    )

    stepwise: bool = _setting(False, "teaching", Flag(), "each press makes one update", "One update a press")
    replays: int = _setting(
        0, "teaching", Whole(0, 20), "presses that replay with new random batches", "Replays with new batches"
    )
    then_view: str | None = _setting(
        None, "teaching", Choice(VIEWS), "side view to show before the takeaway", "View before the takeaway"
    )
    press: tuple[FurtherPress, ...] = _setting(
        (), "teaching", FurtherPresses(_check_for_press), "further presses, each with its settings and text"
    )

    def __post_init__(self) -> None:
        for setting in SETTINGS.values():
            if (value := getattr(self, setting.name)) is not setting.default:
                object.__setattr__(self, setting.name, setting.check(value))
        clocks = [name for name in LENGTHS if getattr(self, name) is not None]
        if len(clocks) > 1:
            raise SettingError(clocks[1], f"cannot go with {clocks[0]}: a race has one clock")
        runs = self.run_count
        for setting in RUN_SETTINGS:
            count = len(getattr(self, setting.name) or ())
            if count > 1 and count != runs:
                advice = f"has {count} values for {runs} runs: give one for all, or as many as batch-size has"
                raise SettingError(setting.key, advice)
        if (last := max((each.run or 1 for each in self.change), default=1)) > runs:
            raise SettingError("change", f"is for run {last}, but the last run is number {runs}")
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
        """The name of the setting that holds the race's length. Epochs become a budget once n is known."""
        if self.epochs is not None:
            return "budget"
        return next((name for name in CLOCKS if getattr(self, name) is not None), "steps")

    @property
    def side_view(self) -> str | None:
        """The name of the open one. Settings that would show nothing without a view open Fit."""
        if self.full_landscape and not self.enlarged:
            return None
        if self.view is None:
            return "fit" if self.stepwise or self.enlarged or self.worked or self.point else None
        return None if self.view == NO_VIEW else self.view

    def each_run(self, name: str) -> tuple[Any, ...]:
        values: tuple[Any, ...] = getattr(self, name)
        return values * self.run_count if len(values) == 1 else values

    def overridden(self, settings: dict[str, Any]) -> "Scene":
        """A copy with the settings that a user gave on the command line or in Python."""
        for name in settings:
            group = SETTINGS[name].group
            splits = name == "data_seed" and settings.get("holdout", self.holdout)
            if group == "generated data" and self.table is not None and not splits:
                raise SettingError(SETTINGS[name].key, "shapes generated data, so it cannot go with a table")
            if group == "table" and not isinstance(self.table, Path):
                raise SettingError(SETTINGS[name].key, "needs a table as FILE")
        scene = self.changed(**({"selected": None} if "batch_size" in settings else {}) | settings)
        named = "optimizer" in settings or self.optimizer != SETTINGS["optimizer"].default
        try:
            return scene.changed(optimizer=optimizers_meant(scene.optimizer if named else (), settings))
        except ValueError as error:
            raise SettingError(*str(error).split(" ", 1)) from None

    def changed(self, **changes: Any) -> "Scene":
        """A copy with these settings. Setting one clock unsets the others."""
        if any(name in changes for name in LENGTHS):
            changes = dict.fromkeys(LENGTHS) | changes
        return replace(self, **changes)


SETTINGS = {each.name: Setting(each.name, default=each.default, **each.metadata) for each in fields(Scene)}
RUN_SETTINGS = tuple(setting for setting in SETTINGS.values() if setting.group == "runs")


def later_seed(seed: int, draws: int) -> int:
    return (seed + draws) % (_SEED.high + 1)
