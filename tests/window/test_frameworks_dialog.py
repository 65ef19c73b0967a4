from sgdviz.lessons.scene import Scene


def test_long_lines_stay_scrolled_when_a_setting_changes(launch):
    scene = Scene(pattern="moons", hidden=(2, 2), records=60, steps=9, change=[{"after": 3, "batch-size": 7}])
    app = launch(scene).rest().press("K")
    page = app.find("Keras lines")
    page.verticalScrollBar().setValue(5)
    app.window.session.change(app.scene.changed(lr=0.25))
    assert "SGD(0.25)" in page.toPlainText()
    assert page.verticalScrollBar().value() == 5
