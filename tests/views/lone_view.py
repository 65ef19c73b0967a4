"""A side view on its own, with one pixel to a design unit."""

import numpy as np

from sgdviz.drawing.theme import THEMES, Look
from sgdviz.lessons.scene import Scene
from sgdviz.lessons.view_types import VIEWS
from sgdviz.race.jobs import InlineJobs
from sgdviz.race.moment import Moment
from sgdviz.tables.columns import Columns
from tests.race.races import run_race

LIGHT = THEMES["light"]
GOLD, BLACK, GREEN = LIGHT.runs[:3]

_X = np.arange(12.0)
AWKWARD_SCENES = {
    "two records": Scene(records=2),
    "no updates": Scene(time=0.5),
    "all hidden": Scene(visible=False),
    "diverged at once": Scene(lr=1e6, optimizer="momentum"),
    "standing still": Scene(lr=1e-100, optimizer="adam", schedule="cosine"),
    "perfect from the start": Scene(noise=0, true=(0, 0), start=(0, 0), optimizer="nesterov", excess=True),
    "no noise": Scene(noise=0, steps=3000),
    "far start": Scene(start=(1e15, -1e15), model="wave", stepwise=True),
    "huge table": Scene(table=Columns(_X * 1e148, _X**2 * 1e147, "<b>x</b>" * 30, "y" * 200), excess=True),
    "tiny table": Scene(table=Columns(_X * 1e-140, _X**2 * 1e-160, "x", "y"), scale=False),
    "no best fit": Scene(table=Columns(_X, _X // 6, "x", "y", classes=("no", "yes" * 30)), excess=True),
    "six runs": Scene(
        batch_size=("all", 999, 7, 7, 2, 1),
        optimizer=("sgd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"),
        sampling="replace",
        budget=2500,
    ),
}


class HeldJobs:
    """A worker that gets to its jobs only when told to."""

    def __init__(self):
        self.waiting = {}

    def submit(self, kind, job, deliver):
        self.waiting[kind] = job, deliver

    def cancel(self, kind):
        self.waiting.pop(kind, None)

    def work(self):
        while self.waiting:
            kind, (job, deliver) = self.waiting.popitem()
            InlineJobs().submit(kind, job, deliver)


def lone_view(qtbot, name, scene, position=None, size=(785, 350), jobs=None, **state):
    race = run_race(scene)
    view = VIEWS[name].load_widget()(Look(LIGHT, 1), jobs or InlineJobs(), None)
    qtbot.addWidget(view)
    view.resize(*size)
    view.show()
    view.display(Moment(race, race.plan.clock.length if position is None else position, **state))
    return view, race


def at(mask, spot):
    return mask[int(spot.y()), int(spot.x())]


def within(picture, box):
    return picture[int(box.top()) : int(box.bottom()), int(box.left()) : int(box.right())]
