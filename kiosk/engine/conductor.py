"""Leads one person through one plan: fit, calibration, trials, and whatever interrupts them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import repeat

import numpy as np

from device.tracker import Slip, Tracker
from kiosk.engine import statuses
from kiosk.engine.loop import Loop, Operator, Played
from kiosk.engine.rig import Rig
from kiosk.engine.updates import Ended, Header, Live, Phase, Status, Update
from store.types.keys import Control
from store.types.messages import Message
from store.types.recording import (
    SKIPPED,
    STEADY_FROM,
    STEADY_UNTIL,
    UNABLE,
    Calibration,
    Event,
    Eye,
    Recording,
    Track,
    Trial,
)
from store.types.scene import CENTRE, Ask, Cross, Scene
from store.types.screen import Point
from tasks import calibration
from tasks.script import Now, PlannedTrial, Script, Step, hold
from tasks.seating import Needs

RESTING = Scene((Cross(),), Ask.LOOK, CENTRE)
DURING_A_TRIAL = (Control.PAUSE, Control.REPEAT, Control.SKIP, Control.STOP)
WHILE_WAITING = (Control.GO, Control.SKIP, Control.STOP)

MIN_TRACKED_SHARE = 0.7  # a trial with less is repeated at once
POOR_TRIALS_BEFORE_REFIT = 3
MAX_REFITS = 2  # after that, more time in the chair would not mend the recording
SKIP_FEEDBACK_S = 0.6
UNATTENDED_WAIT_S = 1.0
UNATTENDED_FAULT_S = 60.0


class Interrupted(Exception):
    def __init__(self, cause: Control | Message) -> None:
        self.cause = cause


class Stopped(Exception):
    pass


class Conductor:
    """Trials already in `recording` are not played again, so a run resumes where it was cut off."""

    def __init__(
        self,
        rig: Rig,
        plan: Sequence[PlannedTrial],
        recording: Recording,
        tell: Callable[[Update], object] = lambda update: None,
        operator_keys: Callable[[], Sequence[str]] | None = None,
    ) -> None:
        self._rig, self._plan, self._tell = rig, plan, tell
        self._header = replace(recording, trials=(), abandoned=True)
        self._trials = {trial.number: trial for trial in recording.trials}
        self._operator = Operator(operator_keys, self._glimpse) if operator_keys else None
        self._loop = Loop(rig.display, rig.tracker, self._operator)
        self._phase = Phase.FIT
        self._viewing = Eye.BOTH
        self._fitted: Eye | None = None
        self._calibrated: Eye | None = None
        self._given_up: set[Eye] = set()
        self._poor_in_a_row = self._refits = 0

    @property
    def recording(self) -> Recording:
        return replace(self._header, trials=tuple(self._trials[number] for number in sorted(self._trials)))

    def run(self) -> Recording:
        self._amend()
        try:
            for number, planned in enumerate(self._plan):
                if number not in self._trials:
                    self._obtain(number, planned)
            self._amend(abandoned=False)
        except Stopped:
            pass
        self._tell(Ended(self.recording, stopped=self._header.abandoned))
        return self.recording

    def _obtain(self, number: int, planned: PlannedTrial) -> None:
        """Play a trial until there is one to keep: through any interruption, and twice if it goes badly."""
        self._viewing = planned.viewing
        briefing, repeated = planned.briefing, False
        while not self._hopeless(planned):
            try:
                if self._rig.tracker and self._fitted is not planned.viewing:
                    self._prepare(self._rig.tracker)
                    continue
                if briefing:
                    shown, briefing = briefing, None
                    self._rig.slow_down()
                    self._wait(Status(Phase.BRIEFING, shown.title, shown.text, waiting=True), shown.scene)
                trial, went_well = self._record(number, planned, repeated)
            except Interrupted as interruption:
                self._recover(interruption.cause)
                continue
            if went_well or repeated:
                self._keep(trial, went_well)
                return
            briefing, repeated = planned.briefing if trial.event(UNABLE) else None, True

    def _hopeless(self, planned: PlannedTrial) -> bool:
        return planned.viewing in self._given_up or any(
            trial.task == planned.task and trial.viewing is planned.viewing and trial.event(UNABLE)
            for trial in self._trials.values()
            if trial.practice
        )

    def _record(self, number: int, planned: PlannedTrial, again: bool) -> tuple[Trial, bool]:
        self._announce(statuses.trial(planned.practice, again))
        self._rig.seat(planned.viewing)
        played = self._loop.play(planned.script, DURING_A_TRIAL)
        skipped = played.cut_by is Control.SKIP and not self._rig.simulated
        if played.cut_by and not skipped:
            raise Interrupted(played.cut_by)
        tracker = self._rig.tracker
        gaze = tracker.samples(played.start_s, played.end_s) if tracker else (Track(), Track())
        trial = _as_trial(number, planned, played, gaze, skipped)
        if skipped:
            if feedback := planned.on_skip:
                self._loop.play(lambda now: hold(now, feedback, SKIP_FEEDBACK_S), ())
            return trial, True
        if tracker and _slipped(tracker, played):
            self._revalidate(tracker)
            return trial, False
        tracked = tracker is None or _tracked_share(trial) >= MIN_TRACKED_SHARE
        return trial, tracked and not trial.event(UNABLE)

    def _keep(self, trial: Trial, went_well: bool) -> None:
        self._trials[trial.number] = trial
        self._tell(trial)
        self._poor_in_a_row = 0 if went_well else self._poor_in_a_row + 1
        if self._poor_in_a_row == POOR_TRIALS_BEFORE_REFIT:
            self._poor_in_a_row = 0
            self._refits += 1
            self._fitted = self._calibrated = None
            if self._refits > MAX_REFITS:
                self._given_up.add(trial.viewing)

    def _prepare(self, tracker: Tracker) -> None:
        """Fit the headset and calibrate, with one repeat. One good eye is enough the second time."""
        self._fit(tracker)
        if self._calibrated is self._viewing:
            self._revalidate(tracker)
        if self._calibrated is not self._viewing:
            outcome = self._calibrate(tracker)
            if outcome.good_eyes != self._viewing.sides:
                self._fit(tracker, outcome.advice)
                outcome = self._calibrate(tracker)
            if not outcome.good_eyes:
                self._given_up.add(self._viewing)
        self._fitted = self._calibrated = self._viewing

    def _fit(self, tracker: Tracker, advice: Message | None = None) -> None:
        self._rig.seat(self._viewing)
        self._wait(statuses.fit(self._viewing, self._header.screen, advice), RESTING)
        if self._rig.shares_screen:
            # The markers were hidden behind the terminal, so the seating is checked only now.
            self._rig.take_over()
            self._play(lambda now: self._rig.coach(now, tracker, self._viewing, RESTING), WHILE_WAITING)

    def _calibrate(self, tracker: Tracker) -> Calibration:
        self._calibrated = None
        self._announce(statuses.CALIBRATING)
        fit, check = self._show_points(calibration.fit), self._show_points(calibration.check)
        return self._note(tracker.calibrate(fit, check, self._viewing))

    def _revalidate(self, tracker: Tracker) -> None:
        # Until this succeeds the calibration is not to be trusted, even if the check is interrupted.
        fitted, self._fitted = self._fitted, None
        trusted = self._header.calibrations[-1].good_eyes
        self._announce(statuses.VALIDATING)
        outcome = self._note(tracker.validate(self._show_points(calibration.check)))
        if outcome.good_eyes and set(trusted) <= set(outcome.good_eyes):
            self._fitted = fitted
        else:
            self._calibrated = None

    def _show_points(self, script: Callable[[Now, Needs], Script]) -> Track:
        needs = self._rig.needs
        assert needs
        return self._play(lambda now: script(now, needs), DURING_A_TRIAL).target

    def _note(self, outcome: Calibration) -> Calibration:
        self._amend(calibrations=(*self._header.calibrations, outcome))
        return outcome

    def _recover(self, cause: Control | Message) -> None:
        try:
            if isinstance(cause, Message):
                self._await_repair(cause)
            elif cause in (Control.PAUSE, Control.STOP):
                # A first Escape only pauses, in case it was the child who pressed it.
                self._wait(statuses.PAUSED, Scene())
            elif cause is Control.SKIP and self._rig.skip_ahead():
                self._loop.tracker = self._rig.tracker
                self._fitted = self._calibrated = None
        except Interrupted as another:
            self._recover(another.cause)

    def _await_repair(self, fault: Message) -> None:
        tracker = self._rig.tracker
        assert tracker
        if self._phase is not Phase.FIT:
            self._amend(equipment_fault=True)
        self._fitted = None
        self._announce(statuses.fault(fault))

        def until_mended(now: Now) -> Script:
            yield Step(RESTING)
            while tracker.fault() == fault:
                if not self._operator and now.time_s > UNATTENDED_FAULT_S:
                    raise Stopped
                yield Step(RESTING)

        if self._loop.play(until_mended, [Control.STOP], heed_faults=False).cut_by:
            raise Stopped

    def _wait(self, status: Status, scene: Scene) -> None:
        """Show a scene until the operator goes on."""
        self._announce(status)
        if self._operator and not self._rig.hurrying:
            step = Step(self._rig.captioned(scene, status.instruction))
            self._play(lambda now: repeat(step), WHILE_WAITING)
        else:
            self._play(lambda now: hold(now, scene, UNATTENDED_WAIT_S), WHILE_WAITING)

    def _play(self, script: Callable[[Now], Script], controls: Sequence[Control]) -> Played:
        played = self._loop.play(
            script, [key for key in controls if key is not Control.SKIP or self._rig.simulated]
        )
        if played.cut_by is Control.STOP and self._phase in (Phase.PAUSED, Phase.FIT):
            raise Stopped
        if played.cut_by and played.cut_by is not Control.GO:
            raise Interrupted(played.cut_by)
        return played

    def _announce(self, status: Status) -> None:
        self._phase = status.phase
        if status.phase in (Phase.FIT, Phase.PAUSED, Phase.FAULT):
            self._rig.hand_back()
        else:
            self._rig.take_over()
        self._tell(status)

    def _amend(self, **changes: object) -> None:
        self._header = replace(self._header, **changes)  # type: ignore[arg-type]
        self._tell(Header(self._header))

    def _glimpse(self, scene: Scene, gaze: Point | None, tracked_share: float) -> None:
        tracker = self._rig.tracker
        headset = tracker.view(self._viewing) if tracker and self._phase is Phase.FIT else None
        self._tell(Live(scene, gaze, tracked_share, headset, len(self._trials), len(self._plan)))


def _as_trial(
    number: int, planned: PlannedTrial, played: Played, gaze: tuple[Track, Track], skipped: bool
) -> Trial:
    left, right, target = (
        replace(track, time_s=track.time_s - played.start_s) for track in (*gaze, played.target)
    )
    events = (*played.events, Event(played.end_s, SKIPPED)) if skipped else played.events
    return Trial(
        planned.task,
        number,
        played.end_s - played.start_s,
        left,
        right,
        target,
        tuple(event._replace(time_s=event.time_s - played.start_s) for event in events),
        planned.conditions,
        planned.viewing,
        planned.practice,
        planned.round,
        played.dropped_frames,
    )


def _tracked_share(trial: Trial) -> float:
    """Of the better eye."""
    tracks = (trial.gaze(side).x_deg for side in trial.viewing.sides)
    return max(np.count_nonzero(np.isfinite(x_deg)) / max(len(x_deg), 1) for x_deg in tracks)


def _slipped(tracker: Tracker, played: Played) -> bool:
    starts, ends = (
        [event.time_s for event in played.events if event.name == name]
        for name in (STEADY_FROM, STEADY_UNTIL)
    )
    return any(tracker.slip(CENTRE, *span) is Slip.SUSPECTED for span in zip(starts, ends, strict=False))
