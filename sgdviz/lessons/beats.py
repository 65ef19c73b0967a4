"""What each press of a clicker shows of a scene."""

from dataclasses import dataclass
from typing import Any, Literal

from sgdviz.lessons.scene import Scene, later_seed

Act = Literal["question", "race", "steps", "view", "takeaway"]


@dataclass(frozen=True)
class Beat:
    act: Act
    replay: int = 0
    """How many times the batches have been drawn anew."""

    def settings(self, home: Scene, then_view: str | None) -> dict[str, Any]:
        switched = then_view and self.act in ("view", "takeaway")
        return {"seed": later_seed(home.seed, self.replay), "view": then_view if switched else home.view}


def beats_of(scene: Scene) -> list[Beat]:
    """The takeaway speaks of the scene's own seed, so the beats after the replays return to it."""
    beats = [Beat("question"), Beat("steps" if scene.stepwise else "race")]
    beats += [Beat("race", replay) for replay in range(1, scene.replays + 1)]
    if scene.then_view:
        beats.append(Beat("view"))
    if scene.takeaway:
        beats.append(Beat("takeaway"))
    return beats
