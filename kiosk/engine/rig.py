"""The equipment of one run: a display and a tracker, each real or simulated."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from device.simulated.direct import DirectTracker
from device.tracker import Tracker
from kiosk.engine.captions import captioned
from kiosk.engine.displays import Display, Rehearsal
from store.types.messages import Message, say
from store.types.recording import Eye
from store.types.scene import Scene
from tasks.script import Now, Script, Step
from tasks.seating import Needs

if TYPE_CHECKING:
    from tasks.window import Window

SEATED_WELL_S = 0.7


@dataclass
class Rig:
    display: Display
    tracker: Tracker | None = None
    needs: Needs | None = None  # where there is a tracker to calibrate
    window: "Window | None" = None
    simulated_rate_hz: float = 30.0

    @property
    def simulated(self) -> bool:
        return isinstance(self.display, Rehearsal)

    @property
    def hurrying(self) -> bool:
        return isinstance(self.display, Rehearsal) and self.display.hurrying

    @property
    def shares_screen(self) -> bool:
        """With the terminal."""
        return self.window is not None and self.window.shares_screen

    def take_over(self) -> None:
        if self.window and self.shares_screen:
            self.window.take_over()

    def hand_back(self) -> None:
        if self.window and self.shares_screen:
            self.window.hand_back()

    def captioned(self, scene: Scene, text: Message) -> Scene:
        """The operator cannot see the terminal while the window covers it."""
        if not self.shares_screen:
            return scene
        caption = say("{instruction} (Enter: go on. Esc: pause.)", instruction=text)
        return captioned(scene, caption, self.display.screen)

    def coach(self, now: Now, tracker: Tracker, viewing: Eye, scene: Scene) -> Script:
        """Caption the scene with what to fix, until nothing has needed fixing for a moment."""
        faulted_s = 0.0
        while now.time_s < faulted_s + SEATED_WELL_S:
            if advice := tracker.view(viewing).advice:
                faulted_s = now.time_s
            yield Step(self.captioned(scene, advice) if advice else scene)

    def seat(self, viewing: Eye) -> None:
        """Do for a simulated person what the operator does for a real one."""
        if isinstance(self.display, Rehearsal):
            self.display.person.cover(viewing)

    def skip_ahead(self) -> bool:
        """Go into virtual time. True if that took a new tracker, since frames keep to the real clock."""
        assert isinstance(self.display, Rehearsal)
        self.display.hurry()
        if self.tracker is None or isinstance(self.tracker, DirectTracker):
            return False
        self.tracker.close()
        self.tracker = DirectTracker(self.display.person, self.display.screen, self.simulated_rate_hz)
        return True

    def slow_down(self) -> None:
        if isinstance(self.display, Rehearsal):
            self.display.slow_down()
