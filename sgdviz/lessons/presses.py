"""What each press of a clicker shows of a scene."""

from dataclasses import dataclass
from typing import Any, Literal

from sgdviz.lessons.scene import Scene, later_seed

Act = Literal["question", "race", "steps", "view", "takeaway"]


@dataclass(frozen=True)
class Press:
    """One step of a scene while presenting, such as its question or its race."""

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
    """The presses after the replays return to the scene's own seed, for which the takeaway was written."""
    presses = [Press("question"), Press("steps" if scene.stepwise else "race")]
    presses += [Press("race", replay) for replay in range(1, scene.replays + 1)]
    if scene.then_view:
        presses.append(Press("view"))
    if scene.takeaway:
        presses.append(Press("takeaway"))
    return presses
