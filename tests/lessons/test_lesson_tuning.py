"""What the Tuning lesson says, against its races."""

import pytest

from sgdviz.generators import finish
from sgdviz.lessons.lesson_file import built_in_lesson
from sgdviz.lessons.presses import presses_of
from sgdviz.race.loading import load_problem
from sgdviz.race.moment import Moment
from sgdviz.race.plan import make_plan
from sgdviz.views.map.figures.final_costs import map_trial
from sgdviz.views.map.figures.work_to_target import work_job
from tests.stage.pixels import run_race

CALM, KNEE, SCALING, ONLINE, MILLION, CURVED = built_in_lesson("tuning").scenes


def ended(scene):
    race = run_race(scene)
    return Moment(race, race.plan.clock.length)


def excess_costs(scene):
    moment = ended(scene)
    problem = moment.plan.problem
    return [problem.objective.cost(track.weights[-1]) - problem.best_fit.cost for track in moment.race.tracks]


def test_a_lower_rate_and_a_larger_batch_end_where_plain_numpy_does():
    standings = ended(CALM).standings
    ends = [(3.231450, 1.947388), (3.004324, 1.944326), (3.081180, 1.857147)]
    assert [each.records_read for each in standings] == [600, 600, 4200]
    for each, end in zip(standings, ends, strict=True):
        assert tuple(each.weights) == pytest.approx(end, abs=1e-6)


def test_scaling_lets_gradient_descent_arrive():
    assert min(excess_costs(SCALING)) > 0.3
    assert excess_costs(presses_of(SCALING)[-1].scene)[0] < 1e-3


def test_online_learning_reads_each_record_once_and_ends_near_the_best_fit():
    moment = ended(ONLINE)
    assert moment.standings[0].records_read == moment.plan.problem.n
    assert excess_costs(ONLINE)[0] < 0.03


def test_a_hundred_epochs_of_a_million_make_the_stated_updates():
    plan = make_plan(MILLION, finish(load_problem(MILLION)))
    assert [run.updates for run in plan.runs] == [100, 100_000, 100_000_000]


def test_the_smallest_batch_wanders_most_on_the_curved_valley():
    whole, some, one = (each.path_length for each in ended(CURVED).standings)
    assert whole < some < one


def test_past_the_knee_a_larger_batch_mostly_costs_records():
    *_, work = work_job((map_trial(ended(KNEE).plan), None))
    smallest, knee, largest = work.reached[0], work.knee, work.reached[-1]
    assert smallest.updates / knee.updates > knee.records / smallest.records
    assert largest.records / knee.records > 3 * knee.updates / largest.updates
