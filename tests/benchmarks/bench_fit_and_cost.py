"""A frame of the Fit and Cost views, at the usual size beside the landscape."""

import time
from collections.abc import Iterator

import numpy as np
from PySide6.QtWidgets import QApplication

from sgdviz.lessons.scene import Scene
from sgdviz.plots.theme import THEMES, Look
from sgdviz.plots.views import VIEW_TITLES, view_class
from sgdviz.race.jobs import InlineJobs
from sgdviz.race.moment import Moment
from sgdviz.race.race import run_race
from tests.benchmarks.timing import Figure, duration


def _frame_seconds(name: str, scene: Scene, scale: int) -> float:
    """The median over a race. The worker's share counts too, since jobs run in place."""
    application = QApplication.instance() or QApplication([])
    race = run_race(scene)
    view = view_class(name)(Look(THEMES["light"], scale), InlineJobs(), None)
    view.resize(785 * scale, 350 * scale)
    view.show()
    times = []
    for share in np.linspace(0, 1, 90):
        moment = Moment(race, race.plan.pace.position(share), playing=True)
        began = time.perf_counter()
        view.display(moment)
        application.processEvents()
        times.append(time.perf_counter() - began)
    view.close()
    return float(np.median(times))


def figures() -> Iterator[Figure]:
    large = Scene(records=1_000_000, budget=1_000_000, batch_size=("all", 1000, 1))
    for name in ("fit", "cost"):
        for screen, scale in (("1080p", 1), ("4K", 2)):
            few, many = (_frame_seconds(name, scene, scale) for scene in (Scene(), large))
            yield Figure(
                f"{VIEW_TITLES[name]} frame at {screen}, a million records and updates",
                duration(many),
                f"default scene: {duration(few)}",
                "≤ 1.5× the default scene",
                many <= 1.5 * few,
            )
