"""A simulated person, who knows nothing but what the screen shows and the speaker plays."""

import math
from random import Random

import numpy as np

from device.simulated.observer.answering import Answering
from device.simulated.observer.body import Body
from device.simulated.observer.looking import VISUAL_DELAY_S, Habit, Looking
from device.simulated.observer.path import Path
from device.simulated.observer.sight import Sight
from device.simulated.pose import EyePose, Pose
from device.simulated.traits import Diagnosis, Traits
from store.types.arrays import Floats
from store.types.recording import Eye
from store.types.scene import CENTRE, Ask, Gabor, Optotype, Picture, Scene
from store.types.screen import Point

# A target that goes further than this in one frame has jumped, and is not followed but found anew.
JUMP_DEG = 1.0
JUMP_DEG_S = 60.0
STILL_S = 0.2  # a target that moves after resting this long has set off
QUESTIONS = (Ask.COUNT, Ask.NAME_ORIENTATION, Ask.NAME_OPTOTYPE)
HEALTHY = Diagnosis()


class Person:
    """Two people made alike and shown the same scenes at the same times behave alike."""

    def __init__(self, traits: Traits, seed: int, visit: int = 0, diagnosis: Diagnosis = HEALTHY) -> None:
        self.traits = traits
        self.seed = seed
        self.diagnosis = diagnosis
        self.slip_mm: Point = (0.0, 0.0)
        rng = self._rng = Random(f"{diagnosis.name}/{seed}/{visit}")
        self.noise_seed = rng.getrandbits(64)  # for whatever records this visit
        self.body = Body(traits, np.random.default_rng(rng.getrandbits(64)))
        self.path = Path()
        self._sight = Sight(traits)
        self._looking = Looking(traits, self._sight, self.path, rng)
        self._answering = Answering(traits, self._sight, self._looking, rng)
        self._habit: Habit | None = None
        self._due_s = math.inf
        self._shown_s = self._moved_s = -math.inf
        self._patches = 0  # times that the patch has been moved

    @property
    def age_years(self) -> int:
        return self.traits.age_years

    @property
    def viewing(self) -> Eye:
        return self._sight.viewing

    def cover(self, viewing: Eye) -> None:
        """Leave only these eyes uncovered. What the person then does owes nothing to the trials before."""
        if viewing is self.viewing:
            return
        self._patches += 1
        self._rng.seed(f"{self.noise_seed}/{self._patches}")
        self._sight.viewing, self._sight.scene, self._habit = viewing, Scene(), None
        if math.isfinite(self._shown_s):
            self.path.glide(self._shown_s + VISUAL_DELAY_S, 0.0, 0.0)
            self.path.saccade(self._shown_s + VISUAL_DELAY_S, *CENTRE)

    def slip(self, right_mm: float, up_mm: float) -> None:
        """Let the headset slide that much further on the face."""
        self.slip_mm = self.slip_mm[0] + right_mm, self.slip_mm[1] + up_mm

    def see(self, scene: Scene, time_s: float) -> tuple[str, ...]:
        """Take in the frame shown at that time, and give the keys pressed since the last one."""
        if scene is not self._sight.scene:
            self._notice(scene, time_s)
        self._shown_s = time_s
        # What the eyes do within the visual delay is settled by the frames shown so far.
        while self._due_s <= time_s + VISUAL_DELAY_S and self._habit:
            self._due_s = next(self._habit)
        presses = self._answering.presses
        return (presses.popleft()[1],) if presses and presses[0][0] <= time_s else ()

    def gaze_deg(self, times_s: Floats) -> Floats:
        """Where each eye is aimed at rising times. Shape (left and right, x and y, times)."""
        gaze_deg = self.path.trace(times_s) + self.body.wander_deg(times_s)
        if self.viewing is Eye.BOTH:
            gaze_deg += np.array([self.traits.left.squint_deg, self.traits.right.squint_deg])[..., None]
        return gaze_deg

    def pose(self, time_s: float) -> Pose:
        """Right for any time up to the visual delay after the last frame seen."""
        moment = np.array([time_s])
        opening, pupil_mm = self.body.opening(moment).item(), self.body.pupil_mm(moment).item()
        left, right = (
            EyePose(x_deg, y_deg, opening, pupil_mm, covered=side not in self.viewing.sides)
            for side, (x_deg, y_deg) in zip(
                Eye.BOTH.sides, self.gaze_deg(moment)[..., 0].tolist(), strict=True
            )
        )
        head_cm, head_deg = (tuple(part[:, 0].tolist()) for part in self.body.head(moment))
        return Pose(left, right, head_cm, head_deg, self.slip_mm)

    def _notice(self, scene: Scene, time_s: float) -> None:
        sight = self._sight
        last, sight.scene = sight.scene, scene
        target, before = scene.target, last.target
        if scene.ask is not last.ask or (scene.ask in QUESTIONS and scene.items != last.items):
            self._begin(scene, time_s)
        elif target is None or before is None:
            if target != before:
                self._begin(scene, time_s)
        elif target != before:
            if math.dist(target, before) > JUMP_DEG + JUMP_DEG_S * min(time_s - self._shown_s, STILL_S):
                self._begin(scene, time_s)
            else:
                if time_s - self._moved_s > STILL_S:
                    sight.times_s, sight.places = [self._shown_s], [before]
                    self._adopt(self._looking.follow(time_s + self.traits.tracking_delay_s))
                sight.times_s.append(time_s)
                sight.places.append(target)
                self._moved_s = time_s
        if scene.cue and self.traits.hears:
            self._hear(scene, time_s)

    def _begin(self, scene: Scene, time_s: float) -> None:
        """Turn to a new stimulus."""
        looking, answering, target = self._looking, self._answering, scene.target
        start_s = time_s + looking.latency_s()
        if target is not None:
            self._sight.times_s, self._sight.places = [time_s], [target]
        match scene.ask, scene.items:
            case Ask.COUNT, items if pictures := [item for item in items if isinstance(item, Picture)]:
                habit = answering.count(start_s, pictures, scene.subject)
            case Ask.NAME_ORIENTATION, (Gabor() as grating, *_):
                habit = answering.name_orientation(start_s, grating, scene.subject)
            case Ask.NAME_OPTOTYPE, (Optotype() as optotype, *_):
                habit = answering.name_optotype(start_s, optotype)
            case _ if target is None:
                habit = looking.idle(start_s)
            case Ask.LOOK_AWAY, _ if target:
                habit = looking.look_away(time_s, target)
            case Ask.WAIT_FOR_CUE, _ if target:
                habit = looking.hold_back(time_s, target)
            case _ if self._sight.blob() or time_s - self._moved_s < STILL_S:
                self._moved_s = time_s
                habit = looking.follow(start_s)
            case _:
                habit = looking.fixate(start_s, target)
        self._adopt(habit)

    def _hear(self, scene: Scene, time_s: float) -> None:
        if scene.ask is Ask.PRESS_ON_CUE:
            self._answering.press(time_s, "space")
        elif scene.target is not None:
            self._adopt(self._looking.fixate(time_s + self._looking.latency_s(), scene.target))

    def _adopt(self, habit: Habit) -> None:
        self._habit = habit
        self._due_s = next(habit)
