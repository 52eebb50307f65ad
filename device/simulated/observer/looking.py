"""How the eyes are moved: fixating, following, and looking or not looking on command.

Each habit is a generator that yields the time of its next decision, and is woken then. So nothing here
depends on the display's rate, and a frame on which no decision falls costs next to nothing.
"""

import math
from collections.abc import Generator
from random import Random

from device.simulated.observer.path import Path
from device.simulated.observer.sight import Sight
from device.simulated.traits import Traits
from store.types.scene import CENTRE
from store.types.screen import Point

Habit = Generator[float, None, float]  # returns the time at which it ended

VISUAL_DELAY_S = 0.06  # nothing on the screen can move the eyes sooner
GLANCE_S = 0.1  # between decisions about a moving target
STEADY_S = 0.22  # between decisions about a still one
REFRACTORY_S = 0.12  # from one saccade's landing to the next one's start
VERTICAL_GAIN = 0.85  # vertical saccades fall shorter than horizontal ones
OFF_TARGET_DEG = 0.6
FASTEST_PURSUIT_DEG_S = 40.0
PURSUIT_NOISE_DEG_S = 0.3
BLOB_PLACING_DEG = 0.4  # a faint, moving blur is placed less exactly than a dot
PATIENCE_S = 0.7  # before searching for a target that is lost
SEARCH_SPAN_DEG = (15.0, 9.0)
INHIBITION_COST_S = 0.11  # an antisaccade's extra latency


class Looking:
    def __init__(self, traits: Traits, sight: Sight, path: Path, rng: Random) -> None:
        self._traits = traits
        self._sight = sight
        self._path = path
        self._rng = rng

    def latency_s(self) -> float:
        spread = self._traits.latency_spread
        drawn_s = self._traits.latency_s * math.exp(self._rng.gauss(-spread * spread / 2, spread))
        return max(drawn_s, 1.5 * VISUAL_DELAY_S)

    def saccade(self, time_s: float, goal: Point) -> float:
        """Aim at a goal, falling a little short and wide, and give the time of landing."""
        traits, gauss = self._traits, self._rng.gauss
        x, y = self._path.at(time_s)
        step_x, step_y = goal[0] - x, goal[1] - y
        scatter_deg = math.hypot(traits.aim_deg, traits.saccade_scatter * math.hypot(step_x, step_y) / 2)
        x += traits.saccade_gain * step_x + gauss(0, scatter_deg)
        y += traits.saccade_gain * VERTICAL_GAIN * step_y + gauss(0, scatter_deg)
        return self._path.saccade(time_s, x, y)

    def fixate(
        self, time_s: float, goal: Point, until_s: float = math.inf, stripes_deg: float | None = None
    ) -> Habit:
        """Go to a still point and keep to it, drifting off and flicking back."""
        traits, rng, path = self._traits, self._rng, self._path
        while time_s < until_s:
            yield time_s
            if rng.random() < traits.lapse_hz * STEADY_S:
                time_s = yield from self._lapse(time_s)
            off_target = math.dist(path.at(time_s), goal) > OFF_TARGET_DEG + traits.aim_deg
            if off_target or rng.random() < traits.microsaccade_hz * STEADY_S:
                time_s = self.saccade(time_s, goal)
            self._drift(time_s, stripes_deg)
            time_s += STEADY_S * (0.6 + 0.8 * rng.random())
        return until_s

    def follow(self, time_s: float) -> Habit:
        """Pursue the target as far as its motion can be foreseen, and catch up by saccades."""
        traits, rng, path, sight = self._traits, self._rng, self._path, self._sight
        delay_s = max(traits.tracking_delay_s, VISUAL_DELAY_S)
        seen_s, free_s = time_s, time_s
        # Running sums for the regression of each velocity on the one before: the motion's predictability.
        agreement, power, last_x_deg_s, last_y_deg_s = 7.0, 10.0, 0.0, 0.0
        while True:
            yield time_s
            if rng.random() < traits.lapse_hz * GLANCE_S:
                time_s = yield from self._lapse(time_s)
            x, y = path.at(time_s)
            target_x, target_y = sight.target_at(time_s - delay_s)
            blob = sight.blob()
            if blob and rng.random() > sight.chance_to_see(blob, target_x - x, target_y - y):
                time_s = self._search(time_s, lost_s=time_s - seen_s)
                continue
            seen_s = time_s
            earlier_x, earlier_y = sight.target_at(time_s - delay_s - GLANCE_S)
            x_deg_s, y_deg_s = (target_x - earlier_x) / GLANCE_S, (target_y - earlier_y) / GLANCE_S
            agreement = 0.9 * agreement + x_deg_s * last_x_deg_s + y_deg_s * last_y_deg_s
            power = 0.9 * power + last_x_deg_s * last_x_deg_s + last_y_deg_s * last_y_deg_s + 1e-9
            last_x_deg_s, last_y_deg_s = x_deg_s, y_deg_s
            trust = min(max(agreement / power, 0.0), 1.0) ** 2
            speed_deg_s = math.hypot(x_deg_s, y_deg_s)
            if speed_deg_s > FASTEST_PURSUIT_DEG_S:
                trust *= FASTEST_PURSUIT_DEG_S / speed_deg_s
            gain, noise_deg_s = trust * traits.pursuit_gain, PURSUIT_NOISE_DEG_S + 0.05 * trust * speed_deg_s
            path.glide(time_s, rng.gauss(gain * x_deg_s, noise_deg_s), rng.gauss(gain * y_deg_s, noise_deg_s))
            goal = target_x + trust * x_deg_s * delay_s, target_y + trust * y_deg_s * delay_s
            # A target that cannot be foreseen is allowed to stray further, since it may well come back.
            allowed_deg = (
                traits.catch_up_deg * (1 - 0.5 * trust if speed_deg_s else 0.4) * (0.6 + rng.random())
            )
            if time_s >= free_s and math.dist((x, y), goal) > allowed_deg:
                if blob:
                    goal = rng.gauss(goal[0], BLOB_PLACING_DEG), rng.gauss(goal[1], BLOB_PLACING_DEG)
                free_s = self.saccade(time_s, goal) + REFRACTORY_S
            time_s += GLANCE_S * (0.75 + 0.5 * rng.random())

    def idle(self, time_s: float) -> Habit:
        """With nothing to look at, glance about near the middle."""
        rng = self._rng
        while True:
            yield time_s
            time_s = self.saccade(time_s, (rng.gauss(0, 2.2), rng.gauss(0, 1.6)))
            self._drift(time_s)
            time_s += 0.25 + rng.expovariate(1.5)

    def look_away(self, onset_s: float, stimulus: Point) -> Habit:
        """An antisaccade. When the reflex wins, it is put right a moment later."""
        time_s = onset_s + self.latency_s()
        if self._rng.random() < self._traits.antisaccade_error_chance:
            yield time_s
            time_s = self.saccade(time_s, stimulus) + self.latency_s()
        else:
            time_s += INHIBITION_COST_S
        # With nothing there to aim at, the first try is rough.
        mirrored = -stimulus[0], stimulus[1]
        yield time_s
        time_s = self.saccade(time_s, (mirrored[0] * self._rng.gauss(0.95, 0.2), mirrored[1]))
        return (yield from self.fixate(time_s + self.latency_s(), mirrored))

    def hold_back(self, onset_s: float, stimulus: Point) -> Habit:
        """Keep to the centre until the cue, unless the stimulus proves too tempting."""
        time_s = onset_s + self.latency_s()
        if self._rng.random() < self._traits.early_look_chance:
            time_s = yield from self.fixate(time_s, CENTRE, until_s=time_s + self._rng.uniform(0, 0.4))
            time_s = yield from self.fixate(time_s, stimulus, until_s=time_s + self._rng.uniform(0.25, 0.6))
        return (yield from self.fixate(time_s, CENTRE))

    def _drift(self, time_s: float, stripes_deg: float | None = None) -> None:
        traits, gauss = self._traits, self._rng.gauss
        x_deg_s, y_deg_s = gauss(0, traits.drift_deg_s), gauss(0, traits.drift_deg_s)
        if stripes_deg is not None:
            # Sliding along the stripes hardly changes the image, so it is checked less; least when oblique.
            angle_rad = math.radians(stripes_deg)
            along_deg_s = gauss(0, traits.stripe_drift_deg_s * (1 + 0.6 * abs(math.sin(2 * angle_rad))))
            x_deg_s += along_deg_s * math.cos(angle_rad)
            y_deg_s += along_deg_s * math.sin(angle_rad)
        self._path.glide(time_s, x_deg_s, y_deg_s)

    def _search(self, time_s: float, lost_s: float) -> float:
        """Wait for an unseen target, then try somewhere else. Gives the time of the next glance."""
        self._drift(time_s)
        if lost_s < PATIENCE_S or self._rng.random() < 0.5:
            return time_s + GLANCE_S
        width_deg, height_deg = SEARCH_SPAN_DEG
        guess = self._rng.uniform(-width_deg, width_deg), self._rng.uniform(-height_deg, height_deg)
        return self.saccade(time_s, guess) + self.latency_s()

    def _lapse(self, time_s: float) -> Habit:
        rng = self._rng
        self._drift(self.saccade(time_s, (rng.gauss(0, 9), rng.gauss(0, 6))))
        time_s += rng.uniform(0.3, 1.0)
        yield time_s
        return time_s
