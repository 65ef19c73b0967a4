"""The playhead. Playing, stepping and scrubbing move only this."""

import time
from dataclasses import replace

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot

from sgdviz.race.race import Race
from sgdviz.race.timeline import RACE_SECONDS

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)
_FRAME_MILLISECONDS = 16


class Playback(QObject):
    """The position in the race, and the timer that moves it during play."""

    moved = Signal()

    def __init__(self, race: Race, parent: QObject) -> None:
        super().__init__(parent)
        self.race = race
        self._at_next_rest: Race | None = None
        self.speed = 1.0
        self._wanted = 0.0
        self._goal = 0.0
        self._ticked = 0.0
        self._timer = QTimer(self, interval=_FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._on_tick)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def position(self) -> float:
        """On the race's clock, and never past what has been computed."""
        return self.race.plan.clock.stop_at(min(self._wanted, self._reach))

    @property
    def share(self) -> float:
        return self.race.plan.timeline.share(min(self._wanted, self._reach))

    @property
    def _reach(self) -> float:
        return 0 if self.race.held_back else self.race.computed

    @property
    def at_end(self) -> bool:
        return self._wanted >= self.race.plan.clock.length

    def follow(self, race: Race) -> None:
        """Keep the place in a changed race. One that stood at its end stays at its end."""
        before, after = self.race.plan, race.plan
        self._at_next_rest = None
        # The landscape stays still in play, so a better slice of it has to wait.
        new_slice = race.plane is not self.race.plane and after.problem is before.problem
        if new_slice and self.playing and not self.race.held_back:
            race, self._at_next_rest = replace(race, plane=self.race.plane), race
        if self.at_end:
            self._wanted = after.clock.length
        elif before.clock.name != after.clock.name:
            self._wanted = after.timeline.position(before.timeline.share(self._wanted))
        self._wanted = min(self._wanted, after.clock.length)
        if before.clock != after.clock:
            self._goal = after.clock.length
        self.race = race
        self.moved.emit()

    def begin(self, race: Race) -> None:
        self.race, self._wanted, self._at_next_rest = race, 0.0, None
        self._timer.stop()

    def play(self) -> None:
        plan = self.race.plan
        if self.at_end:
            self._wanted = 0.0
        self._goal = plan.stops_at if self._wanted < plan.stops_at else plan.clock.length
        self._ticked = time.perf_counter()
        self._timer.start()
        self.moved.emit()

    def pause(self) -> None:
        self.seek(self._wanted)

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def restart(self) -> None:
        """Goes back to the start. A race that was playing keeps playing."""
        playing = self.playing
        self.seek(0)
        if playing:
            self.play()

    def seek(self, position: float) -> None:
        self._stop()
        self._wanted = min(position, self.race.plan.clock.length)
        self.moved.emit()

    def scrub(self, share: float) -> None:
        self.seek(self.race.plan.timeline.position(share))

    def step_forward(self) -> None:
        self.seek(self.race.next_update(self.position))

    def step_back(self) -> None:
        self.seek(self.race.previous_update(self.position))

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.moved.emit()

    def shift_speed(self, notches: int) -> None:
        self.set_speed(SPEEDS[min(max(SPEEDS.index(self.speed) + notches, 0), len(SPEEDS) - 1)])

    def _stop(self) -> None:
        self._timer.stop()
        self.race, self._at_next_rest = self._at_next_rest or self.race, None

    @Slot()
    def _on_tick(self) -> None:
        """By the wall clock, so a slow screen skips frames and the race still takes its time."""
        timeline, now = self.race.plan.timeline, time.perf_counter()
        share = timeline.share(self._wanted) + (now - self._ticked) * self.speed / RACE_SECONDS
        self._ticked = now
        self._wanted = min(timeline.position(share), self._goal, max(self._reach, self._wanted))
        if self._wanted >= self._goal:
            self._stop()
        self.moved.emit()
