"""What the run loop draws on, when that is not the real window alone."""

import time
from collections.abc import Sequence
from typing import Protocol

from device.simulated.person import Person
from store.types.scene import Scene
from store.types.screen import Screen


class Display(Protocol):
    @property
    def screen(self) -> Screen: ...

    def next_flip_s(self) -> float: ...

    def show(self, scene: Scene) -> float:
        """Draw, wait for the flip, and give its time."""

    def keys(self) -> Sequence[str]: ...


class Unseen:
    """Keeps real time and draws nothing, for practice on a machine without a display."""

    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self._flip_s = time.perf_counter()

    def next_flip_s(self) -> float:
        return max(self._flip_s + 1 / self.screen.refresh_hz, time.perf_counter())

    def show(self, scene: Scene) -> float:
        self._flip_s = self.next_flip_s()
        time.sleep(max(0.0, self._flip_s - time.perf_counter()))
        return self._flip_s

    def keys(self) -> Sequence[str]:
        return ()


class Rehearsal:
    """A simulated person in front of a display. While it hurries, or with no display, time is virtual."""

    def __init__(self, person: Person, screen: Screen, display: Display | None = None) -> None:
        self.person, self.screen = person, screen
        self._display = self._paced_by = display
        self._frame_s = 1 / screen.refresh_hz
        self._flip_s = display.next_flip_s() if display else 0.0
        self._ahead_s = 0.0  # of the display's clock
        self._pressed: Sequence[str] = ()

    @property
    def hurrying(self) -> bool:
        return self._paced_by is None

    def hurry(self) -> None:
        self._paced_by = None

    def slow_down(self) -> None:
        if self._display and self.hurrying:
            self._ahead_s = self.next_flip_s() - self._display.next_flip_s()
            self._paced_by = self._display

    def next_flip_s(self) -> float:
        if self._paced_by:
            return self._paced_by.next_flip_s() + self._ahead_s
        return self._flip_s + self._frame_s

    def show(self, scene: Scene) -> float:
        if self._paced_by:
            self._flip_s = self._paced_by.show(scene) + self._ahead_s
        else:
            self._flip_s += self._frame_s
        self._pressed = self.person.see(scene, self._flip_s)
        return self._flip_s

    def keys(self) -> Sequence[str]:
        return (*self._pressed, *self._paced_by.keys()) if self._paced_by else self._pressed
