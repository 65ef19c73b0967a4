import numpy as np
import pytest
from matplotlib.path import Path
from scipy.special import softmax
from sklearn.metrics import confusion_matrix, root_mean_squared_error

import sgdviz
from sgdviz.generators import finish
from sgdviz.lessons.scene import Scene
from sgdviz.race.moment import Moment
from sgdviz.views.fit.figures.batches import BatchReader, BatchRequest
from sgdviz.views.fit.figures.run_fits import FitReader, FitRequest
from tests.race.races import run_race
from tests.views.fit.many_weights import batch_of, classes_of, split, sums, table_scene


def fits_at(race, position, sharp=True, **state):
    return finish(FitReader().answer(FitRequest.at(Moment(race, position, **state)), sharp)).fits


@pytest.mark.parametrize("classes", [2, 3, 20])
def test_the_counts_are_scikit_learns_and_held_out_records_are_counted_apart(classes):
    scene = table_scene(4, classes, hidden=(5,), holdout=0.25, batch_size=("all", 16, 1))
    race, ((x, y), held) = run_race(scene), split(scene)
    for run, fit in fits_at(race, 23).items():
        theta = race.tracks[run].weights[23]
        counted = [(fit.trained, x, y), (fit.held_out, *held)]
        if run:
            batch = batch_of(180, (16, 1)[run - 1], 23)
            counted.append((fit.batch_outcome, x[batch], y[batch]))
        for outcome, inputs, actual in counted:
            guessed = classes_of(scene, theta, inputs)
            assert (outcome.confusion == confusion_matrix(actual, guessed, labels=range(classes))).all()
            assert (outcome.score, outcome.exact) == (np.mean(guessed == actual), True)
        assert fit.full_batch == (run == 0)


def test_predictions_of_a_quantity_and_their_error():
    scene = table_scene(3, 0, hidden=(4, 3), holdout=0.2, batch_size=10)
    race = run_race(scene)
    fit = fits_at(race, 31)[0]
    for outcome, (x, y) in zip((fit.trained, fit.held_out), split(scene), strict=True):
        expected = sums(scene, race.tracks[0].weights[31], x)[:, 0]
        assert np.sort(outcome.predicted) == pytest.approx(np.sort(expected))
        assert outcome.score == pytest.approx(root_mean_squared_error(y, expected))


@pytest.mark.parametrize(("classes", "hidden"), [(2, (6,)), (3, ()), (20, (8,))])
@pytest.mark.parametrize(("sharp", "agreeing"), [(False, 0.97), (True, 0.995)])
def test_each_region_holds_the_points_that_are_given_its_class(classes, hidden, sharp, agreeing):
    scene = table_scene(2, classes, hidden=hidden, batch_size=20)
    race, x = run_race(scene), scene.table.inputs
    points = np.random.default_rng(0).uniform(x.min(axis=0), x.max(axis=0), (3000, 2))
    found = np.full(len(points), -1)
    for number, outlines in fits_at(race, 60, sharp)[0].regions.outlines.items():
        found[sum(Path(outline).contains_points(points) for outline in outlines) % 2 == 1] = number
    assert np.mean(found == classes_of(scene, race.tracks[0].weights[60], points)) > agreeing


@pytest.mark.parametrize("classes", [2, 3])
def test_weights_that_favour_no_class_give_no_region(classes):
    regions = fits_at(run_race(table_scene(2, classes)), 0)[0].regions
    assert (regions.outlines, len(regions.boundary)) == ({}, 0)


def test_the_chances_of_several_classes_on_one_input():
    scene = table_scene(1, 4, hidden=(3,), batch_size=20)
    race = run_race(scene)
    chances = fits_at(race, 40)[0].chances
    expected = softmax(sums(scene, race.tracks[0].weights[40], chances[:, :1]), axis=1)
    assert chances[:, 1:] == pytest.approx(expected)
    assert chances[0, 0] < scene.table.inputs.min() < scene.table.inputs.max() < chances[-1, 0]


def test_a_large_table_is_counted_by_a_sample_in_motion_and_whole_at_rest():
    scene = table_scene(3, 3, records=30_000, batch_size=2500, steps=5)
    race, (x, y) = run_race(scene), split(scene)[0]
    draft, sharp = (fits_at(race, 5, each)[0] for each in (False, True))
    assert (draft.trained.exact, draft.trained.confusion.sum()) == (False, 2000)
    assert sharp.trained.exact
    expected = confusion_matrix(y, classes_of(scene, race.tracks[0].weights[5], x))
    assert (sharp.trained.confusion == expected).all()
    assert not sharp.batch_outcome.exact


def test_an_update_whose_weights_were_not_kept_is_fitted_with_its_own():
    scene = table_scene(3, 0, hidden=(100, 100), batch_size=4, steps=1500, lr=0.002)
    race, (x, y) = run_race(scene), split(scene)[0]
    update = next(each for each in range(1400, 1500) if race.tracks[0].last_kept(each) != each)
    scaled = (x - x.mean(axis=0)) / x.std(axis=0)
    theta = sgdviz.train(scaled, y, batch_size=4, steps=update, lr=0.002, hidden=(100, 100)).path[-1]
    assert fits_at(race, update)[0].trained.predicted == pytest.approx(sums(scene, theta, x)[:, 0])


def changed_race(change, **settings):
    return run_race(Scene(change=(change,), **settings))


def test_which_batches_are_marked_follows_a_change_of_batch_size():
    def marked(race, position):
        answer = BatchReader().answer(BatchRequest.at(Moment(race, position)))
        return [len(each.records) for each in answer.marked]

    grown = changed_race("after=10,batch-size=200,run=3")
    assert (marked(grown, 10), marked(grown, 11)) == ([50, 1], [50])
    shrunk = changed_race("after=10,batch-size=5,run=1")
    assert (marked(shrunk, 10), marked(shrunk, 11)) == ([50, 1], [50, 5, 1])
    alike = changed_race("after=10,batch-size=1,run=2")
    assert marked(alike, 11) == [1]


def test_whether_a_batch_is_quick_follows_a_change_of_batch_size():
    race = changed_race("after=10,batch-size=500", batch_size="all", steps=1000)
    assert [BatchRequest.at(Moment(race, position)).quick for position in (10, 11)] == [True, False]
