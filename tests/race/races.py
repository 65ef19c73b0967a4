from sgdviz.export.work import record
from sgdviz.generators import finish
from sgdviz.race.loading import load_problem
from sgdviz.race.plan import make_plan


def run_race(scene):
    """The whole race at once, on the calling thread."""
    return finish(record(make_plan(scene, finish(load_problem(scene)))))
