"""What each press of a clicker shows of a scene."""

from dataclasses import dataclass
from typing import Any, Literal

from sgdviz.lessons.scene import Scene, later_seed

Act = Literal["question", "race", "steps", "view", "takeaway"]


@dataclass(frozen=True)
class Press:
    act: Act
    replay: int = 0
    """How many times the batches have been drawn anew."""

    def settings(self, original: Scene, then_view: str | None) -> dict[str, Any]:
        switched = then_view and self.act in ("view", "takeaway")
        return {
            "seed": later_seed(original.seed, self.replay),
            "view": then_view if switched else original.view,
        }


def presses_of(scene: Scene) -> list[Press]:
    """The takeaway speaks of the scene's own seed, so the presses after the replays return to it."""
    presses = [Press("question"), Press("steps" if scene.stepwise else "race")]
    presses += [Press("race", replay) for replay in range(1, scene.replays + 1)]
    if scene.then_view:
        presses.append(Press("view"))
    if scene.takeaway:
        presses.append(Press("takeaway"))
    return presses
