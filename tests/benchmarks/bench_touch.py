"""From a touch of the controls to the new picture, and the longest that any job holds the window up."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from sgdviz.lessons.scene import Scene
from sgdviz.lessons.view_types import VIEWS
from sgdviz.window.dialogs.table import TableDialog
from tests.benchmarks.timing import Figure, duration, within
from tests.benchmarks.windows import SIZES, idle, opened, run_until

LONG = Scene(records=999_983, batch_size=("all", 37, 1), steps=1_000_000)


def timed(act, condition):
    began = time.perf_counter()
    act()
    run_until(condition)
    return time.perf_counter() - began


def drag(app, moves):
    session, times = app.window.session, []
    session.set_dragging(True)
    idle(0.05)
    for move in moves:
        times.append(
            timed(move, lambda: app.stage.moment.plan is session.plan and app.stage.landscape.settled)
        )
        idle(0.016)
    session.set_dragging(False)
    app.click("Reset to the scene's settings").rest()
    return times


def drags():
    with opened() as app:
        app.at_end()
        moves = {}
        for name in ("Batch size", "Learning rate", "Steps"):
            slider = app.find(name)
            notches = [slider.value() + offset for offset in (*range(1, 7), *range(5, -9, -1), *range(-7, 0))]
            moves[f"the {name} slider"] = [
                lambda s=slider, notch=notch: s.setValue(notch) for notch in notches
            ]
        moved = app.stage.landscape.start_moved
        moves["the start point"] = [
            lambda b=b: moved.emit((-1.0, b), True) for b in np.linspace(-0.9, 3.9, 27).tolist()
        ]
        for name, each in moves.items():
            times = drag(app, each)
            median = float(np.median(times))
            measured = f"median {duration(median)}, slowest {duration(max(times))}"
            yield Figure(
                f"Dragging {name}, default scene", measured, target="≤ 16.7 ms", met=max(times) <= 1 / 60
            )


def drag_edge(app, width, height):
    """Through the window manager, as a user's drag comes."""
    app.window.windowHandle().resize(width, height)
    while app.window.width() != width:
        QApplication.processEvents()


def responses(screen, complete_within):
    with opened(LONG, screen) as app:
        app.at_end()
        landscape, (width, height) = app.stage.landscape, SIZES[screen]
        for name, acts in {
            "Scrubbing": [
                lambda share=share: app.window.playback.scrub(share) for share in (0.97, 0.5, 1, 0.9, 1)
            ],
            "Zooming": [lambda factor=factor: landscape.zoom(factor) for factor in (0.5, 0.5, 0.3, 0.3, 44)],
            "Resizing": [partial(drag_edge, app, width - less, height - less) for less in (9, 60, 150, 0)],
        }.items():
            first, whole = [], []
            for act in acts:
                began = time.perf_counter()
                act()
                # Paints what is due, without running the timer that goes on to refine it.
                QApplication.sendPostedEvents()
                first.append(time.perf_counter() - began)
                run_until(lambda: app.settled)
                whole.append(time.perf_counter() - began)
                idle(0.2)
            yield Figure(
                f"{name} at 1,000,000 steps, {screen}",
                f"responds in {duration(max(first))}, complete in {duration(max(whole))}",
                target=f"≤ 50 ms, ≤ {complete_within} s",
                met=max(first) <= 0.05 and max(whole) <= complete_within,
            )


def longest_pause(app, act, seconds=8):
    began = time.perf_counter()
    act()
    turns = [time.perf_counter() - began]
    turns += run_until(lambda: app.window.worker.idle or time.perf_counter() > began + seconds)
    return max(turns)


def pauses():
    with opened() as app, tempfile.TemporaryDirectory() as folder:
        session = app.window.session
        for name, scene in {
            "10,000,000 records and 1,000,000 steps": LONG.changed(records=10_000_000),
            "logistic with Adam on 1,000,003 records": Scene(
                model="logistic", records=1_000_003, optimizer="adam"
            ),
            "a wave, 200,000 steps": Scene(model="wave", steps=200_000),
        }.items():
            app.at_end()
            pause = longest_pause(app, lambda scene=scene: session.change(scene))
            for view in list(VIEWS)[1:]:
                pause = max(
                    pause, longest_pause(app, lambda view=view: app.window.workspace.tabs.open(view), 3)
                )
            yield within(f"Longest pause: {name}, each view in turn", pause, 0.05)
            session.change(Scene())
        table = Path(folder, "large.csv")
        np.savetxt(
            table, np.random.default_rng(3).normal(size=(700_001, 2)), "%.6f", ",", header="a,b", comments=""
        )
        pause = longest_pause(app.rest(), lambda: app.window.files.open(table))
        pause = max(pause, longest_pause(app, app.window.findChild(TableDialog).accept))
        yield within(f"Longest pause: opening a table of {table.stat().st_size / 1e6:.0f} MB", pause, 0.05)
        session.change(Scene(model="wave", records=3_000_001, steps=1_000_000, view="map"))
        idle(3)
        yield within("Closing in mid-job", timed(app.window.close, lambda: True), 1)


def figures():
    yield from drags()
    yield from responses("1080p", 1)
    yield from responses("4K", 3)
    yield from pauses()
