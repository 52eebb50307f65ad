"""Plays scripts for an operator who may pause or stop, on equipment that may fail."""

from collections.abc import Callable, Sequence
from itertools import repeat

from kiosk.engine import statuses
from kiosk.engine.loop import Loop, Operator, Played
from kiosk.engine.rig import Rig
from kiosk.engine.updates import Live, Phase, Status, Update
from store.types.keys import Control
from store.types.messages import Message
from store.types.recording import Eye
from store.types.scene import Scene
from store.types.screen import Point
from tasks.common import CROSS
from tasks.script import Now, Script, Step, hold

DURING_A_TRIAL = (Control.PAUSE, Control.REPEAT, Control.SKIP, Control.STOP)
WHILE_WAITING = (Control.GO, Control.SKIP, Control.STOP)
UNATTENDED_WAIT_S = 1.0
UNATTENDED_FAULT_S = 60.0


class Interrupted(Exception):
    def __init__(self, cause: Control | Message) -> None:
        self.cause = cause


class Stopped(Exception):
    pass


class Stage:
    """With no `operator_keys` the run is unattended, and waits for nobody."""

    def __init__(
        self, rig: Rig, tell: Callable[[Update], object], operator_keys: Callable[[], Sequence[str]] | None
    ) -> None:
        self.rig, self._tell = rig, tell
        self._operator = Operator(operator_keys, self._glimpse) if operator_keys else None
        self._loop = Loop(rig, self._operator)
        self.phase = Phase.FIT
        self.viewing = Eye.BOTH
        self.progress = (0, 1)  # trials done and planned

    def announce(self, status: Status) -> None:
        self.phase = status.phase
        if status.phase in (Phase.FIT, Phase.PAUSED, Phase.FAULT):
            self.rig.hand_back()
        else:
            self.rig.take_over()
        self._tell(status)

    def play(
        self,
        script: Callable[[Now], Script],
        controls: Sequence[Control] = DURING_A_TRIAL,
        *,
        skippable: bool = False,
    ) -> Played:
        """The skip key hurries a practice run along; in a real one it ends a `skippable` script."""
        heeds_skip = skippable or self.rig.simulated
        played = self._loop.play(script, [key for key in controls if heeds_skip or key is not Control.SKIP])
        cause = played.cut_by
        if cause is Control.STOP and self.phase in (Phase.PAUSED, Phase.FIT):
            raise Stopped
        if cause is None or cause is Control.GO or (cause is Control.SKIP and not self.rig.simulated):
            return played
        raise Interrupted(cause)

    def wait(self, status: Status, scene: Scene) -> None:
        """Show a scene until the operator goes on."""
        self.announce(status)
        if self._operator and not self.rig.hurrying:
            step = Step(self.rig.captioned(scene, status.instruction))
            self.play(lambda now: repeat(step), WHILE_WAITING)
        else:
            self.play(lambda now: hold(now, scene, UNATTENDED_WAIT_S), WHILE_WAITING)

    def await_repair(self, fault: Message) -> None:
        self.announce(statuses.fault(fault))

        def until_mended(now: Now) -> Script:
            yield Step(CROSS)
            while self.rig.tracker and self.rig.tracker.fault() == fault:
                if not self._operator and now.time_s > UNATTENDED_FAULT_S:
                    raise Stopped
                yield Step(CROSS)

        if self._loop.play(until_mended, [Control.STOP], heed_faults=False).cut_by:
            raise Stopped

    def _glimpse(self, scene: Scene, gaze: Point | None) -> None:
        tracker = self.rig.tracker
        headset = tracker.view(self.viewing) if tracker and self.phase is Phase.FIT else None
        self._tell(Live(scene, gaze, headset, not self.rig.shares_screen, *self.progress))
