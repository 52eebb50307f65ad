"""Leads one person through one plan, trial by trial, whatever interrupts it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from device.tracker import Slip
from kiosk.engine import statuses
from kiosk.engine.fitting import Fitting
from kiosk.engine.loop import Played
from kiosk.engine.rig import Rig
from kiosk.engine.stage import Interrupted, Stage, Stopped
from kiosk.engine.stopping import Referee
from kiosk.engine.updates import Ended, Header, Phase, Status, Update
from store.codec import decode_trial, encode_trial
from store.types.keys import Control
from store.types.messages import Message
from store.types.recording import SKIPPED, SLIPPED, UNABLE, Calibration, Event, Recording, Track, Trial
from store.types.scene import Scene
from tasks.common import fixate
from tasks.script import PlannedTrial, hold

MIN_TRACKED_SHARE = 0.7  # a trial with less is repeated at once
POOR_TRIALS_BEFORE_REFIT = 3
MAX_REFITS = 2  # after that, more time in the chair would not mend the recording
MAX_SLIPS = 4
SKIP_FEEDBACK_S = 0.6
CLOSING_CROSS_S = 1.5


class Conductor:
    """Trials already in `recording` are not played again, so a run resumes where it was cut off."""

    def __init__(
        self,
        rig: Rig,
        plan: Sequence[PlannedTrial],
        recording: Recording,
        tell: Callable[[Update], object] = lambda update: None,
        operator_keys: Callable[[], Sequence[str]] | None = None,
        referee: Referee | None = None,
    ) -> None:
        self._rig, self._plan, self._tell, self._referee = rig, plan, tell, referee
        self._stage = Stage(rig, tell, operator_keys)
        self._fitting = Fitting(self._stage, rig.needs, self._note) if rig.needs else None
        self._header = replace(recording, trials=(), abandoned=True)
        self._trials = {trial.number: trial for trial in recording.trials}
        done = {trial.number for trial in recording.trials if not trial.event(SLIPPED)}
        self._pending = [number for number in range(len(plan)) if number not in done]
        self._spared: list[int] = []  # by the stopping rule, which may yet ask for them
        self._unconfirmed: list[int] = []  # trials kept since the headset was last known to sit right
        self._poor_in_a_row = self._refits = self._slips = 0
        for trial in recording.trials:
            self._heed_inability(trial)

    @property
    def recording(self) -> Recording:
        return self._with(self._trials)

    def _with(self, trials: dict[int, Trial]) -> Recording:
        return replace(self._header, trials=tuple(trials[number] for number in sorted(trials)))

    def run(self) -> Recording:
        self._amend(self._header)
        self._consult(self.recording)
        try:
            while self._pending:
                self._obtain(self._pending[0])
            self._amend(replace(self._header, abandoned=False))
        except Stopped:
            pass
        self._tell(Ended(self.recording, stopped=self._header.abandoned))
        return self.recording

    def _obtain(self, number: int) -> None:
        """Play a trial until there is one to keep: through any interruption, and twice if it goes badly."""
        planned, stage = self._plan[number], self._stage
        stage.viewing, stage.progress = (
            planned.viewing,
            (len(self._plan) - len(self._pending), len(self._plan)),
        )
        self._rig.seat(planned.viewing)
        briefing, again = planned.briefing, False
        while self._pending[:1] == [number]:
            try:
                if self._fitting and not self._fitting.ready:
                    self._fitting.prepare()
                    if not self._fitting.ready:
                        self._give_up()
                elif briefing:
                    shown, briefing = briefing, None
                    self._rig.slow_down()
                    stage.wait(Status(Phase.BRIEFING, shown.title, shown.text, waiting=True), shown.scene)
                elif trial := self._record(number, again):
                    went_well = self._went_well(trial)
                    if went_well or again:
                        self._keep(trial, went_well)
                    briefing, again = planned.briefing if trial.event(UNABLE) else None, True
            except Interrupted as interruption:
                self._recover(interruption.cause)

    def _record(self, number: int, again: bool) -> Trial | None:
        """None if the headset turns out to have slipped."""
        planned, tracker = self._plan[number], self._rig.tracker
        self._stage.announce(statuses.trial(planned.practice, again))
        played = self._stage.play(planned.script, skippable=True)
        gaze = tracker.samples(played.start_s, played.end_s) if tracker else (Track(), Track())
        if played.cut_by and (feedback := planned.on_skip):
            self._stage.play(lambda now: hold(now, feedback, SKIP_FEEDBACK_S))
        trial = _as_trial(number, planned, played, gaze)
        if self._header.may_stop:
            # The rule must see the very numbers that will be graded.
            trial = decode_trial(encode_trial(trial))
            if not any(each.round == planned.round for each in self._still_due(number)):
                self._consult(self._with({**self._trials, number: trial}))
        if self._fitting and not self._sits_right(self._fitting, played, last=not self._still_due(number)):
            return None
        return trial

    def _still_due(self, besides: int) -> list[PlannedTrial]:
        """To the eyes now being tested."""
        due = (self._plan[number] for number in self._pending if number != besides)
        return [planned for planned in due if planned.viewing is self._stage.viewing]

    def _consult(self, recording: Recording) -> None:
        """Ask the stopping rule which of the trials yet to be played are needed."""
        if not self._header.may_stop:
            return
        standing = self._referee.standing(recording) if self._referee else None
        owed, plan = self._pending + self._spared, self._plan
        # An eye that is called back waits until the other has finished.
        owed.sort(key=lambda number: (plan[number].viewing is not self._stage.viewing, number))
        self._spared = [number for number in owed if standing and standing.spares(plan[number])]
        self._pending = [number for number in owed if number not in self._spared]
        self._amend(replace(self._header, may_stop=bool(standing), stopped_early=bool(self._spared)))

    def _sits_right(self, fitting: Fitting, played: Played, last: bool) -> bool:
        """A slip shows only at the next cross, so every trial since the last good one is played again."""
        slips = fitting.slips(played)
        if last:
            slips += fitting.slips(self._stage.play(lambda now: fixate(now, CLOSING_CROSS_S)))
        if Slip.SUSPECTED not in slips or fitting.revalidate():
            if slips:
                self._unconfirmed.clear()
            return True
        self._replay_unconfirmed()
        self._slips += 1
        if self._slips > MAX_SLIPS:
            self._give_up()
        return False

    def _replay_unconfirmed(self) -> None:
        for number in self._unconfirmed:
            trial = self._trials[number]
            self._trials[number] = replace(trial, events=(*trial.events, Event(trial.duration_s, SLIPPED)))
            self._tell(self._trials[number])
        self._pending[:0] = self._unconfirmed
        self._unconfirmed = []

    def _went_well(self, trial: Trial) -> bool:
        if trial.event(UNABLE):
            return False
        return (
            self._fitting is None or bool(trial.event(SKIPPED)) or _tracked_share(trial) >= MIN_TRACKED_SHARE
        )

    def _keep(self, trial: Trial, went_well: bool) -> None:
        self._trials[trial.number] = trial
        self._tell(trial)
        self._pending.remove(trial.number)
        self._heed_inability(trial)
        if self._pending and self._plan[self._pending[0]].viewing is trial.viewing and not trial.practice:
            self._unconfirmed.append(trial.number)
        self._poor_in_a_row = 0 if went_well else self._poor_in_a_row + 1
        if self._fitting and self._poor_in_a_row == POOR_TRIALS_BEFORE_REFIT:
            self._poor_in_a_row = 0
            self._refits += 1
            self._fitting.forget()
            if self._refits > MAX_REFITS:
                self._give_up()

    def _heed_inability(self, trial: Trial) -> None:
        if trial.practice and trial.event(UNABLE):
            eyes = set(trial.viewing.sides)
            self._drop(lambda planned: planned.task == trial.task and set(planned.viewing.sides) <= eyes)

    def _give_up(self) -> None:
        """On these eyes. The other eye still gets its turn."""
        self._drop(lambda planned: planned.viewing is self._stage.viewing)
        self._unconfirmed.clear()

    def _drop(self, unwanted: Callable[[PlannedTrial], bool]) -> None:
        self._pending = [number for number in self._pending if not unwanted(self._plan[number])]
        self._spared = [number for number in self._spared if not unwanted(self._plan[number])]

    def _recover(self, cause: Control | Message) -> None:
        try:
            if isinstance(cause, Message) and self._fitting:
                if self._stage.phase not in (Phase.FIT, Phase.FAULT):
                    self._amend(replace(self._header, equipment_fault=True))
                self._fitting.doubt()
                self._stage.await_repair(cause)
            elif cause in (Control.PAUSE, Control.STOP):
                # A first Escape only pauses, in case it was the child who pressed it.
                self._stage.wait(statuses.PAUSED, Scene())
            elif cause is Control.SKIP and self._rig.skip_ahead() and self._fitting:
                self._fitting.forget()
        except Interrupted as another:
            self._recover(another.cause)

    def _note(self, outcome: Calibration) -> None:
        self._amend(replace(self._header, calibrations=(*self._header.calibrations, outcome)))

    def _amend(self, header: Recording) -> None:
        self._header = header
        self._tell(Header(header))


def _as_trial(number: int, planned: PlannedTrial, played: Played, gaze: tuple[Track, Track]) -> Trial:
    start_s = played.start_s
    left, right, target = (replace(track, time_s=track.time_s - start_s) for track in (*gaze, played.target))
    events = list(played.events)
    if played.cut_by:
        events += [Event(played.end_s, name) for name in ((SKIPPED, UNABLE) if planned.gate else (SKIPPED,))]
    return Trial(
        planned.task,
        number,
        played.end_s - start_s,
        left,
        right,
        target,
        tuple(event._replace(time_s=event.time_s - start_s) for event in events),
        planned.conditions,
        planned.viewing,
        planned.practice,
        planned.round,
        played.dropped_frames,
    )


def _tracked_share(trial: Trial) -> float:
    """Of the better eye."""
    tracks = (trial.gaze(side).x_deg for side in trial.viewing.sides)
    return max(int(np.isfinite(x_deg).sum()) / max(len(x_deg), 1) for x_deg in tracks)
