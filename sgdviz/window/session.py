"""The scene on screen: turns each new scene into a race."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from sgdviz.generators import then_result
from sgdviz.lessons.scene import Scene
from sgdviz.race.loading import load_problem
from sgdviz.race.numbers import rough_duration
from sgdviz.race.plan import Plan, make_plan
from sgdviz.race.plane import Plane
from sgdviz.race.problem import Problem
from sgdviz.race.race import Race
from sgdviz.race.slicing import plane_of_paths
from sgdviz.race.stream import RunChunk, race_chunks
from sgdviz.window.worker import Worker

_BUNDLE_SECONDS = 0.008
_QUIET_SECONDS = 0.3
_LONG_SECONDS = 10
_LONGEST_WAIT_SECONDS = 4

Edit = Callable[[Plan], Scene]


class Session(QObject):
    """Holds the plan and race on screen, and has the worker make new ones when the scene changes."""

    planned = Signal()
    """`plan` is new. Its race follows."""
    raced = Signal(bool)
    """`race` is new or has grown. True for the first race of a scene that was opened, not edited."""
    opened = Signal()
    """A scene has been opened. Sent just before `raced` announces its first race."""
    progressed = Signal(str)
    """What the worker is busy with, or nothing."""
    refused = Signal(str)
    changing = Signal()
    """A change that can be undone is about to be made."""
    change_refused = Signal()

    def __init__(self, worker: Worker, plan: Plan, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker
        self.plan = plan
        self.race = self._incoming = Race.empty(plan)
        self.original = plan.scene
        """The settings that a reset restores, and that the takeaway speaks of."""
        self.unopened: Scene | None = None
        """The scene that was last asked for, if it could not be opened."""
        self.dragging = False
        self._loading: Scene | None = None
        self._opening: Scene | None = None
        self._fresh = False
        self._recorded_drag = False
        self._deferred: list[Edit] = []
        self._began = 0.0
        self._plane_stage = ""

    @property
    def wanted(self) -> Scene:
        """The latest scene asked for, even if its data is still loading."""
        return self._loading or self.plan.scene

    @property
    def wanted_original(self) -> Scene:
        return self._opening or self.original

    @property
    def opening(self) -> bool:
        """A scene has been opened, but its race is not yet on screen."""
        return self._opening is not None or self._fresh

    def start(self, original: Scene) -> None:
        self.original, self._fresh = original, True
        self._train(self.plan)
        self.planned.emit()

    def open(self, scene: Scene, undoable: bool = False) -> None:
        """Begin afresh on this scene."""
        if undoable:
            self._remember()
        self._opening, self.unopened = scene, None
        self._show(scene)

    def change(self, scene: Scene) -> None:
        if scene != self.wanted:
            self._remember()
            self._show(scene)

    def change_shown(self, scene: Scene) -> None:
        """For a click on the stage. It is ignored while another scene is loading."""
        if not (self._loading or self.opening):
            self.change(scene)

    def restore(self, shown: Scene, original: Scene) -> None:
        """For an undo, or an edit of the lesson. The playhead keeps its place."""
        self._opening, self.original = None, original
        self._show(shown)

    def edit(self, edit: Edit) -> None:
        """Edits need the defaults, which come from the data, so they wait for data that is loading."""
        if self._loading:
            self._deferred.append(edit)
        else:
            self.edit_data(lambda _: edit(self.plan))

    def edit_data(self, edit: Callable[[Scene], Scene]) -> None:
        """An edit that needs no defaults, and so can take the place of data that is loading."""
        try:
            scene = edit(self.wanted)
        except ValueError as error:
            self.refused.emit(str(error))
        else:
            self.change(scene)

    def set_dragging(self, dragging: bool) -> None:
        """A whole drag is one step to undo."""
        if dragging != self.dragging:
            self.dragging, self._recorded_drag = dragging, False
            if not dragging:
                self.raced.emit(False)
                self._follow_with_plane()

    def _remember(self) -> None:
        if not self._recorded_drag:
            self.changing.emit()
        self._recorded_drag = self.dragging

    def _show(self, scene: Scene) -> None:
        self._deferred.clear()
        if self.plan.problem.serves(scene):
            self._worker.cancel("data")
            self._on_loaded(self.plan.problem, scene)
        else:
            self._loading, self._began = scene, time.monotonic()
            self._worker.submit("data", then_result(load_problem(scene)), self._on_loading, self._on_refused)

    def _on_loading(self, result: float | Problem) -> None:
        assert self._loading is not None
        if isinstance(result, Problem):
            self._on_loaded(result, self._loading)
        elif time.monotonic() - self._began > _QUIET_SECONDS:
            self.progressed.emit(f"Reading the table… {result:.0%}" if result < 1 else "Preparing the data…")

    def _on_loaded(self, problem: Problem, scene: Scene) -> None:
        try:
            plan = make_plan(scene, problem)
        except ValueError as error:
            self._on_refused(str(error))
            return
        self._loading, self.plan = None, plan
        if self._opening:
            self.original, self._opening, self._fresh = self._opening, None, True
        self.progressed.emit("")
        if plan.training != self._incoming.plan.training:
            self._train(plan)
            self.planned.emit()
        else:
            shown = self.race is self._incoming
            self._incoming = replace(self._incoming, plan=plan)
            self.planned.emit()
            if shown:
                self._publish()
        deferred, self._deferred = self._deferred, []
        for edit in deferred:
            self.edit(edit)

    def _on_refused(self, message: str) -> None:
        """The scene on screen stays."""
        self.unopened = self._opening or self.unopened
        self._loading = self._opening = None
        self._deferred.clear()
        self.change_refused.emit()
        self.progressed.emit("")
        self.planned.emit()
        self.refused.emit(message)

    def _train(self, plan: Plan) -> None:
        self._incoming, self._began = self._incoming.changed_to(plan), time.monotonic()
        self._worker.cancel("plane")
        self._plane_stage = ""
        if not plan.problem.two_weights and self._incoming.plane.share_held is None:
            self._incoming = replace(self._incoming, held_back=True)
        self._worker.submit("race", bundled(race_chunks(plan, self._incoming.unfinished)), self._on_chunks)

    def _on_chunks(self, bundle: list[RunChunk]) -> None:
        race = self._incoming
        for part in bundle:
            race.record(part)
        self._publish()
        self._follow_with_plane()
        self.progressed.emit("" if race.complete else self._progress(race))

    def _follow_with_plane(self) -> None:
        """A slice is chosen early for a first picture, again if the wait grows long, and last at the end."""
        race, waited = self._incoming, time.monotonic() - self._began
        if race.plan.problem.two_weights or self.dragging:
            return
        if race.complete:
            stage = "final"
        elif race.held_back and race.computed:
            stage = "playable" if waited > _LONGEST_WAIT_SECONDS else "first"
        else:
            return
        if stage != self._plane_stage:
            self._plane_stage = stage
            self._worker.submit("plane", then_result(plane_of_paths(race)), self._on_plane)

    def _on_plane(self, plane: Plane) -> None:
        self._incoming = replace(self._incoming, plane=plane, held_back=self._plane_stage == "first")
        self._publish()

    def _publish(self) -> None:
        if self._incoming.held_back and self._incoming.plane.share_held is None:
            return
        self.race, fresh, self._fresh = self._incoming, self._fresh, False
        if fresh:
            self.opened.emit()
        self.raced.emit(fresh)

    def _progress(self, race: Race) -> str:
        share = race.computed / race.plan.clock.length
        elapsed = time.monotonic() - self._began
        left = elapsed * (1 - share) / share if elapsed > 2 and share else race.plan.estimate_seconds()
        if left > _LONG_SECONDS:
            return f"Computing… {share:.0%}, {rough_duration(left)} to go. The playhead waits for it."
        return f"Computing… {share:.0%}" if elapsed > _QUIET_SECONDS else ""


def bundled(stream: Iterator[RunChunk]) -> Iterator[list[RunChunk]]:
    """Groups chunks, so that a short race arrives whole and a long one does not flood the GUI thread."""
    bundle: list[RunChunk] = []
    due = time.perf_counter() + _BUNDLE_SECONDS
    for part in stream:
        bundle.append(part)
        if time.perf_counter() > due:
            yield bundle
            bundle, due = [], time.perf_counter() + _BUNDLE_SECONDS
    yield bundle
