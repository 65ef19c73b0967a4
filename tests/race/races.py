from sgdviz.generators import finish
from sgdviz.race.plan import make_plan
from sgdviz.race.problem import load_problem
from sgdviz.race.race import Race
from sgdviz.race.stream import race_chunks


def run_race(scene):
    """The whole race at once, on the calling thread."""
    race = Race.empty(make_plan(scene, finish(load_problem(scene))))
    for part in race_chunks(race.plan):
        race.record(part)
    return race
