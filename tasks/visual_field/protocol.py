"""For each seeing eye, six rounds of one smooth and one displaced trial."""

from functools import partial

from store.types.messages import say
from store.types.recording import Eye
from store.types.scene import Blob, Scene
from store.types.screen import Screen
from tasks.common import cover_picture, in_test_order
from tasks.script import Briefing, PlannedTrial
from tasks.seating import Needs
from tasks.visual_field import trials
from tasks.visual_field.walk import RANGE_DEG, field_points

PROTOCOL_VERSION = 1
NEEDS = Needs(RANGE_DEG[0] + 1.5 * trials.FWHM_DEG, RANGE_DEG[1] + 1.5 * trials.FWHM_DEG, distance_cm=60.0)
ROUNDS = 6


def plan(seed: int, screen: Screen, seeing: Eye) -> list[PlannedTrial]:
    """Rounds are numbered within each eye. Everyone is tested at the same points of the field."""
    points = field_points(ROUNDS * trials.JUMPS_PER_TRIAL)
    planned = []
    for eye in in_test_order(seeing):
        eye_seed = abs(seed), list(Eye).index(eye)
        practice = partial(trials.practice, eye_seed)
        planned.append(PlannedTrial("smooth", practice, viewing=eye, practice=True, briefing=_briefing(eye)))
        for number in range(ROUNDS):
            for task, jumps in (("smooth", []), ("displaced", points[number::ROUNDS])):
                script = partial(trials.tracking, (*eye_seed, len(planned)), jumps)
                planned.append(PlannedTrial(task, script, viewing=eye, round=number))
    return planned


def _briefing(eye: Eye) -> Briefing:
    return Briefing(
        say("Follow the faint spot"),
        say("Reading glasses stay on. Say: Follow the faint spot. If you lose it, find it again."),
        Scene(
            (cover_picture(eye, (-5.0, 0.0), 8.0), Blob((5.0, 0.0), trials.FWHM_DEG, trials.BOLD_CONTRAST))
        ),
    )
