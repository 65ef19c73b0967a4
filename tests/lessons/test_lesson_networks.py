"""What the Networks lesson says, against its races. Rounding grows in them, so nothing rests on digits."""

from sgdviz.lessons.lesson_file import built_in_lesson
from tests.stage.pixels import run_race

PATHS, RECORDS, TIME, OVERFITTING = built_in_lesson("networks").scenes


def final_costs(scene):
    race = run_race(scene)
    assert race.plan.problem.objective.size == 337
    return [race.plan.problem.objective.cost(track.weights[-1]) for track in race.tracks]


def test_on_equal_updates_the_mini_batch_is_near_gradient_descent():
    whole, some, one = final_costs(PATHS)
    assert abs(whole - some) < 0.15
    assert one > max(whole, some)


def test_on_equal_records_the_smallest_batch_wins():
    whole, some, one = final_costs(RECORDS)
    assert one < some < whole


def test_in_equal_time_the_mini_batch_wins():
    whole, some, one = final_costs(TIME)
    assert some < min(whole, one)


def test_the_held_out_cost_rises_while_the_training_cost_falls():
    race = run_race(OVERFITTING)
    problem, weights = race.plan.problem, race.tracks[0].weights
    held_out = problem.held_out.cost(weights[::50])
    assert problem.objective.cost(weights[-1]) < 0.02
    assert held_out.argmin() < len(held_out) / 4
    assert held_out[-1] > 2 * held_out.min()
    assert problem.objective.accuracy(weights[-1]) == 1
    assert problem.held_out.accuracy(weights[-1]) <= 47 / 50
