"""The window's work for each frame of every battery, and the acuity test's accuracy.

Needs a display: `xvfb-run -s "-screen 0 1920x1080x24" python -m tests.bench.window`.
"""

import time
from collections import defaultdict

import numpy as np

from device.markers import layout
from kiosk.engine.loop import Loop
from kiosk.engine.rig import Rig
from store.types.recording import Eye
from store.types.scene import CENTRE, Ask, Scene
from tasks.acuity import protocol as acuity
from tasks.amblyopia import protocol as amblyopia
from tasks.attention import protocol as attention
from tasks.attention.trials import STIMULUS_DEG
from tasks.common import CROSS, DWELL_S, await_dwell
from tasks.script import Now, Step
from tasks.seating import seat
from tasks.settings import DisplaySettings
from tasks.visual_field import protocol as visual_field
from tasks.window import Window
from tests.tasks.observer import recovery

FRAMES_PER_TASK = 600
DWELLS = 30
BATTERIES = {
    amblyopia: lambda screen: seat(screen, amblyopia.NEEDS).distance_cm,
    visual_field: lambda screen: seat(screen, visual_field.NEEDS).distance_cm,
    attention: lambda screen: seat(screen, attention.NEEDS).distance_cm,
    acuity: lambda screen: 300.0,
}


def frame_costs_ms(window, trials):
    """For each task, a row a frame: preparing by the clock and in CPU time, then all CPU with the flip.

    Preparing is the script's step and the drawing calls. Every frame is drawn, as on a real screen.
    """
    costs = defaultdict(list)
    for trial in trials:
        now = Now()
        script = trial.script(now)
        while len(costs[trial.task]) < FRAMES_PER_TASK:
            started = time.perf_counter(), time.thread_time(), time.process_time()
            if (step := next(script, None)) is None:
                break
            window._renderer.draw(step.scene)
            prepared = time.perf_counter(), time.thread_time()
            window._surface.flip()
            costs[trial.task].append(1000 * np.subtract((*prepared, time.process_time()), started))
            now.time_s += 1 / 60
            now.keys = ("up",) if step.scene.ask is Ask.NAME_OPTOTYPE and now.time_s % 1 < 0.02 else ()
    return costs


class Glance:
    """A tracker whose gaze arrives at the centre at a given time."""

    def __init__(self, arrives_s):
        self.arrives_s, self.read_s = arrives_s, []

    def latest(self, time_s):
        self.read_s.append(time.perf_counter())
        return CENTRE if self.read_s[-1] >= self.arrives_s else None

    def fault(self):
        return None


def gaze_answers(window):
    """In frames until the flip that answers a dwell: from reading its last sample, and from its true end."""

    def script(now):
        for step in await_dwell(now, CROSS, CENTRE, STIMULUS_DEG, 5):
            yield Step(step.scene._replace())  # a new scene is always drawn, as on a real screen
        yield Step(Scene())

    delays_s = []
    for wait_s in np.random.default_rng(0).uniform(0.05, 0.1, DWELLS):
        glance = Glance(time.perf_counter() + wait_s)
        flip_s = Loop(Rig(window, glance)).play(script, []).target.time_s[-1]
        delays_s.append((flip_s - glance.read_s[-2], flip_s - glance.arrives_s - DWELL_S))
    return np.array(delays_s) * window.screen.refresh_hz


def frames():
    print(f"{'ms a frame':12} {'prepare: median':>15} {'p99':>6} {'p99, CPU':>9} {'CPU with flip':>14}")
    for battery, distance_for in BATTERIES.items():
        window = Window(DisplaySettings(), layout, distance_for, str)
        trials = [each for each in battery.plan(0, window.screen, Eye.BOTH) if not each.practice]
        for task, costs in frame_costs_ms(window, trials).items():
            (median, _, whole), (p99, p99_cpu, _) = np.percentile(costs, [50, 99], axis=0)
            print(f"{task:12} {median:15.2f} {p99:6.2f} {p99_cpu:9.2f} {whole:14.1f}")
        if battery is attention:
            answers = np.percentile(gaze_answers(window), [50, 100], axis=0).T
        window.close()
    for since, (middle, worst) in zip(("its last sample was read", "it truly ended"), answers, strict=True):
        print(f"A dwell is answered {middle:.2f} frames after {since} (worst of {DWELLS}: {worst:.2f})")


def main():
    frames()
    print("\nAcuity, 2,000 simulated eyes a row, thresholds from -0.1 to 0.9 logMAR")
    for spread, lapses in ((0.06, 0.03), (0.1, 0.03), (0.15, 0.03), (0.1, 0.08)):
        within, error, letters = recovery(2000, spread=spread, lapses=lapses)
        print(
            f"SD {spread:.2f}, lapses {lapses:.0%}: {within:.1%} within 0.1,",
            f"mean error {error:+.3f}, {letters:.1f} letters",
        )


if __name__ == "__main__":
    main()
