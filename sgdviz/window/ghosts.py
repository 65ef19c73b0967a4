"""The ghosts of the scene on screen: a second race, whose finished paths lie faintly under its own."""

from PySide6.QtCore import QObject, Signal

from sgdviz.generators import then_result
from sgdviz.lessons.scene import SETTINGS, Scene
from sgdviz.race.loading import load_problem
from sgdviz.race.moment import Moment
from sgdviz.race.plan import make_plan
from sgdviz.race.problem import Problem
from sgdviz.race.race import Race
from sgdviz.race.stream import RunChunk, race_chunks
from sgdviz.window.session import bundled
from sgdviz.window.worker import Worker


def as_ghosts(scene: Scene) -> Scene:
    """The scene without its words, its picture and its own ghosts, none of which changes its paths."""
    unused = (each for each in SETTINGS.values() if each.group in ("teaching", "picture"))
    return scene.changed(**{each.name: each.default for each in unused})


class Ghosts(QObject):
    """Keeps a race of the shown scene's `ghosts` setting, and trains it on the worker when it must."""

    changed = Signal()
    """`moment` is different."""
    refused = Signal(str)

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker
        self._scene: Scene | None = None
        self._race: Race | None = None
        self._shown: Race | None = None
        self.moment: Moment | None = None
        """What to draw. None also where the ghosts' model or scaling gives them other axes."""

    @property
    def pinned(self) -> bool:
        """Whether ghosts are drawn, or soon will be."""
        return self._scene is not None and (self._race is None or self.moment is not None)

    def follow(self, shown: Race) -> None:
        self._shown, scene = shown, shown.plan.scene.ghosts
        if scene != self._scene:
            self._scene, self._race = scene, None
            self._worker.cancel("ghosts")
            if scene and shown.plan.problem.serves(scene):
                self._on_loaded(shown.plan.problem)
            elif scene:
                self._worker.submit("ghosts", then_result(load_problem(scene)), self._on_loaded, self._refuse)
        self._publish()

    def _on_loaded(self, problem: float | Problem) -> None:
        if isinstance(problem, Problem) and self._scene and self._shown:
            try:
                plan = make_plan(self._scene, problem)
            except ValueError as error:
                self._refuse(str(error))
                return
            # Paths that have just been pinned are taken over, not trained again.
            self._race = race = self._shown.changed_to(plan)
            if not race.complete:
                self._worker.submit("ghosts", bundled(race_chunks(plan, race.unfinished)), self._on_chunks)
            self._publish()

    def _on_chunks(self, bundle: list[RunChunk]) -> None:
        assert self._race is not None
        for chunk in bundle:
            self._race.record(chunk)
        self._publish()

    def _refuse(self, cause: str) -> None:
        self.refused.emit(f"The ghosts cannot be shown. {cause}")

    def _publish(self) -> None:
        race, old = self._race, self.moment
        if not (race and self._shown and race.plan.problem.shares_axes_with(self._shown.plan.problem)):
            self.moment = None
        elif old is None or old.race is not race or old.position != race.computed:
            self.moment = Moment(race, race.computed)
        if self.moment is not old:
            self.changed.emit()
