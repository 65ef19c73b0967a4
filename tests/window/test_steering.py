import pytest

from sgdviz.lessons.changes import RunChange
from sgdviz.lessons.scene import Scene
from tests.window.driver import wait_until


def paused_at(app, position):
    app.rest().window.playback.seek(position)
    return app.rest()


def test_from_here_on_keeps_the_past_and_can_be_undone(launch):
    app = paused_at(launch(Scene()), 40)
    before = [each.weights for each in app.stage.moment.standings]
    app.click("From here on").type("Learning rate value", "0.02").rest()
    assert [each.weights for each in app.stage.moment.standings] == before
    assert (app.scene.lr, app.scene.change) == ((0.1,), (RunChange(40, 0.02),))
    assert paused_at(app, 39).find("Learning rate value").text() == "0.1"
    assert paused_at(app, 70).find("Learning rate value").text() == "0.02"
    assert app.type("Batch size value", "10").at_end().counters()["Mini-batch SGD"] == "3,800"
    assert app.press("Backspace").rest().counters()["Mini-batch SGD"] == "5,000"
    assert app.click("Remove change").rest().scene.change == ()
    assert len(app.press("Ctrl+Z", "Ctrl+Z").rest().scene.change) == 2
    paused_at(app, 40).click("Whole run").type("Learning rate value", "0.02").rest()
    assert app.stage.moment.standings[0].cost() == pytest.approx(0.91, abs=0.005)


def test_a_drag_in_play_leaves_what_was_shown(launch):
    app = launch(Scene()).press("L")
    wait_until(lambda: app.position >= 3)
    shown = app.stage.moment.race.tracks[2].weights[:4].copy()
    app.slide("Learning rate", 0.5, 0.4, 0.3).at_end()
    assert app.scene.change
    assert (app.stage.moment.race.tracks[2].weights[:4] == shown).all()


def test_the_budget_slider_reads_and_takes_epochs(launch):
    app = launch(Scene()).click("Equal records").rest()
    assert app.find("Steps value").text() == "1"
    assert set(app.type("Steps value", "3").at_end().counters().values()) == {"3,000"}
    assert app.type("Steps value", "1e6").rest().scene.epochs == 3
    assert "the most that would run is 100,000" in app.notice
