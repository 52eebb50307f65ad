"""Gets the headset fitted and calibrated, and keeps it so."""

from collections.abc import Callable

from device.tracker import Slip, Tracker
from kiosk.engine import statuses
from kiosk.engine.loop import Played
from kiosk.engine.stage import WHILE_WAITING, Stage
from store.types.messages import Message
from store.types.recording import STEADY_FROM, STEADY_UNTIL, Calibration, Eye, Track
from store.types.scene import CENTRE
from tasks import calibration
from tasks.common import CROSS
from tasks.script import Now, Script
from tasks.seating import Needs


class Fitting:
    """`note` is given every calibration and validation, for the recording."""

    def __init__(self, stage: Stage, needs: Needs, note: Callable[[Calibration], None]) -> None:
        self._stage, self._needs, self._note = stage, needs, note
        self._calibrated_for: Eye | None = None
        self._good_eyes: tuple[Eye, ...] = ()
        self._trusted = False

    @property
    def ready(self) -> bool:
        return self._trusted and self._calibrated_for is self._stage.viewing

    @property
    def _tracker(self) -> Tracker:
        assert self._stage.rig.tracker
        return self._stage.rig.tracker

    def doubt(self) -> None:
        """The calibration must be validated before it is used again."""
        self._trusted = False

    def forget(self) -> None:
        self._calibrated_for = None

    def prepare(self) -> None:
        """Fit and calibrate, with one repeat. One good eye is enough the second time."""
        viewing = self._stage.viewing
        self._fit()
        if self._calibrated_for is viewing:
            self.revalidate()
        if not self.ready:
            outcome = self._calibrate()
            if set(outcome.good_eyes) != set(viewing.sides):
                self._fit(outcome.advice)
                outcome = self._calibrate()
            self._calibrated_for, self._good_eyes = viewing, outcome.good_eyes
            self._trusted = bool(outcome.good_eyes)

    def slips(self, played: Played) -> list[Slip]:
        """A judgement for each fixation cross that was shown."""
        starts_s = [event.time_s for event in played.events if event.name == STEADY_FROM]
        ends_s = [event.time_s for event in played.events if event.name == STEADY_UNTIL]
        return [self._tracker.slip(CENTRE, *span_s) for span_s in zip(starts_s, ends_s, strict=False)]

    def revalidate(self) -> bool:
        """True if the headset had not moved after all."""
        self.doubt()
        self._stage.announce(statuses.VALIDATING)
        outcome = self._tracker.validate(self._show(calibration.check))
        self._note(outcome)
        self._trusted = bool(outcome.good_eyes) and set(self._good_eyes) <= set(outcome.good_eyes)
        if not self._trusted:
            self.forget()
        return self._trusted and not outcome.slipped

    def _fit(self, advice: Message | None = None) -> None:
        stage, rig = self._stage, self._stage.rig
        stage.wait(statuses.fit(stage.viewing, rig.display.screen, advice), CROSS)
        if rig.shares_screen:
            # The markers were hidden behind the terminal, so the seating is checked only now.
            stage.announce(statuses.SEATING)
            stage.play(lambda now: rig.coach(now, self._tracker, stage.viewing, CROSS), WHILE_WAITING)

    def _calibrate(self) -> Calibration:
        self.forget()
        self._stage.announce(statuses.CALIBRATING)
        fit, check = self._show(calibration.fit), self._show(calibration.check)
        outcome = self._tracker.calibrate(fit, check, self._stage.viewing)
        self._note(outcome)
        return outcome

    def _show(self, points: Callable[[Now, Needs], Script]) -> Track:
        return self._stage.play(lambda now: points(now, self._needs)).target
