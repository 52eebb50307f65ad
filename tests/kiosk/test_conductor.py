"""The run loop, on a short plan with a simulated child in virtual time."""

from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from device.simulated.direct import DirectTracker
from device.tracker import Slip
from kiosk.engine import registry
from kiosk.engine.battery import Kind
from kiosk.engine.conductor import Conductor
from kiosk.engine.displays import Rehearsal
from kiosk.engine.rig import Rig
from kiosk.engine.simulation import blank
from kiosk.engine.updates import Ended, Phase, Status
from store.types.messages import say
from store.types.recording import ONSET, SKIPPED, SLIPPED, UNABLE, Eye, Trial
from store.types.scene import CENTRE, Ask, Dot, Scene
from tasks.common import fixate
from tasks.script import PlannedTrial, hold

BATTERY = registry.battery("amblyopia")
DOT = Scene((Dot(CENTRE, 0.5),), Ask.LOOK, CENTRE)


def look(now):
    yield from hold(now, DOT, 2.0, (ONSET, None))


def cross_then_look(now):
    yield from fixate(now, 1.0)
    yield from look(now)


def fail(now):
    yield from hold(now, DOT, 0.5, (UNABLE, None))


class Seat:
    """A display in virtual time that, unlike a rehearsal, counts as a real person's."""

    def __init__(self, rehearsal):
        self.screen, self.next_flip_s = rehearsal.screen, rehearsal.next_flip_s
        self.show, self.keys = rehearsal.show, rehearsal.keys


class Run:
    """An operator who goes on when asked, and presses `presses[n]` ten frames into the nth trial shown."""

    def __init__(self, plan, presses=None, tracker=DirectTracker, recording=None, when_paused="enter"):
        self.recording = recording or blank(BATTERY, 1)
        person = BATTERY.simulate(Kind.TYPICAL, 1, 0)
        self.tracker = tracker(person, self.recording.screen)
        self.updates, self.shown, self._frames = [], 0, count()
        self._presses, self._when_paused = presses or {}, when_paused
        rig = Rig(Seat(Rehearsal(person, self.recording.screen)), self.tracker, BATTERY.needs)
        self.recording = Conductor(rig, plan, self.recording, self._tell, self._keys).run()

    def _tell(self, update):
        self.updates.append(update)
        if isinstance(update, Status):
            self._status, self._frames = update, count()
            self.shown += update.phase is Phase.TRIAL

    def _keys(self):
        if next(self._frames) != 10:
            return ()
        if self._status.waiting:
            return (self._when_paused if self._status.phase is Phase.PAUSED else "enter",)
        return self._presses.get(self.shown, ()) if self._status.phase is Phase.TRIAL else ()

    @property
    def kept(self):
        return [update.number for update in self.updates if isinstance(update, Trial)]

    def entered(self, phase):
        return sum(isinstance(update, Status) and update.phase is phase for update in self.updates)


def looks(number):
    return [PlannedTrial("look", look)] * number


def test_trials_count_time_from_their_own_first_flip():
    run = Run(looks(3))
    assert run.kept == [0, 1, 2]
    assert not run.recording.abandoned
    for trial in run.recording.trials:
        assert trial.event(ONSET).time_s == trial.target.time_s[0] == 0
        assert trial.duration_s == pytest.approx(2.0)
        assert len(trial.target.time_s) == 120
        assert 0 <= trial.left.time_s[0] < trial.left.time_s[-1] <= 2.0


@pytest.mark.parametrize(("key", "pauses"), [("r", 0), ("p", 1), ("escape", 1)])
def test_an_interrupted_trial_is_played_again_from_its_start(key, pauses):
    run = Run(looks(3), {2: (key,)})
    assert (run.kept, run.shown, run.entered(Phase.PAUSED)) == ([0, 1, 2], 4, pauses)
    assert run.recording.trials[1].duration_s == pytest.approx(2.0)


def test_a_stopped_run_keeps_its_trials_and_resumes_after_them():
    stopped = Run(looks(4), {3: ("escape",)}, when_paused="escape")
    assert stopped.kept == [0, 1]
    assert stopped.recording.abandoned
    assert isinstance(stopped.updates[-1], Ended) and stopped.updates[-1].stopped

    resumed = Run(looks(4), recording=stopped.recording)
    assert resumed.kept == [2, 3]
    assert [trial.number for trial in resumed.recording.trials] == [0, 1, 2, 3]
    assert not resumed.recording.abandoned


def test_the_skip_key_ends_a_trial_and_marks_it():
    first, second = Run(looks(2), {1: ("n",)}).recording.trials
    assert first.event(SKIPPED) and first.duration_s < 0.5
    assert not second.event(SKIPPED)


def test_a_failed_practice_is_tried_twice_and_then_only_its_task_is_left_out():
    run = Run([PlannedTrial("hard", fail, practice=True), PlannedTrial("hard", look), *looks(1)])
    assert (run.kept, run.shown) == ([0, 2], 3)


def test_a_gate_cannot_be_skipped_past():
    plan = [PlannedTrial("hard", look, practice=True, gate=True), PlannedTrial("hard", look)]
    assert Run(plan, {1: ("n",), 2: ("n",)}).kept == [0]


def test_a_badly_tracked_trial_is_repeated_at_once():
    class LosesFirstTrial(DirectTracker):
        calls = count()

        def samples(self, start_s, end_s):
            tracks = super().samples(start_s, end_s)
            if next(self.calls):
                return tracks
            return tuple(replace(track, x_deg=track.x_deg * np.nan) for track in tracks)

        def calibrate(self, fit, check, viewing):
            outcome = super().calibrate(fit, check, viewing)
            type(self).calls = count()
            return outcome

    run = Run(looks(2), tracker=LosesFirstTrial)
    assert (run.kept, run.shown) == ([0, 1], 3)
    assert np.isfinite(run.recording.trials[0].left.x_deg).mean() > 0.7


def rejecting(*eyes):
    class Rejects(DirectTracker):
        def calibrate(self, fit, check, viewing):
            outcome = super().calibrate(fit, check, viewing)
            judged = (replace(each, accepted=each.eye not in eyes) for each in outcome.eyes)
            return replace(outcome, eyes=tuple(judged), advice=say("Try again."))

    return Rejects


@pytest.mark.parametrize(("bad_eyes", "kept"), [((Eye.LEFT,), [0]), ((Eye.LEFT, Eye.RIGHT), [])])
def test_calibration_is_repeated_once_and_one_good_eye_is_enough(bad_eyes, kept):
    run = Run(looks(1), tracker=rejecting(*bad_eyes))
    assert (len(run.recording.calibrations), run.kept) == (2, kept)


def test_an_eye_that_cannot_be_calibrated_does_not_cost_the_other_its_turn():
    plan = [PlannedTrial("look", look, viewing=eye) for eye in (Eye.RIGHT, Eye.LEFT)]
    assert Run(plan, tracker=rejecting(Eye.RIGHT)).kept == [1]


@pytest.mark.parametrize(
    ("slips_at_cross", "kept"),
    [(1, [0, 1, 0, 1, 0, 1, 2, 3]), (2, [0, 1, 2, 2, 2, 3])],
    ids=["mid-way", "at the closing cross"],
)
def test_trials_since_the_last_good_cross_are_played_again_after_a_slip(slips_at_cross, kept):
    class SlipsOnce(DirectTracker):
        crosses = count()

        def slip(self, target, start_s, end_s):
            return Slip.SUSPECTED if next(self.crosses) == slips_at_cross else Slip.NONE

        def validate(self, check):
            return replace(super().validate(check), slipped=True)

    run = Run([PlannedTrial("look", script) for script in (cross_then_look, look) * 2], tracker=SlipsOnce)
    assert run.kept == kept  # each is kept, marked as slipped, and kept anew
    assert len(run.recording.scored()) == 4
    marked = [update for update in run.updates if isinstance(update, Trial) and update.event(SLIPPED)]
    assert marked and not replace(run.recording, trials=tuple(marked)).scored()


def test_a_fault_pauses_the_run_until_it_mends_and_is_recorded():
    class Unplugged(DirectTracker):
        since_s = None
        now_s = 0.0

        def latest(self, time_s):
            self.now_s = time_s
            return super().latest(time_s)

        def calibrate(self, fit, check, viewing):
            self.since_s = self.now_s + 3
            return super().calibrate(fit, check, viewing)

        def fault(self):
            return say("Unplugged.") if self.since_s and 0 < self.now_s - self.since_s < 5 else None

    run = Run(looks(3), tracker=Unplugged)
    assert (run.kept, run.entered(Phase.FAULT), run.entered(Phase.FIT)) == ([0, 1, 2], 1, 2)
    assert run.recording.equipment_fault
