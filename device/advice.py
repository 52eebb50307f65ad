"""What the operator should fix, one thing at a time."""

from collections.abc import Mapping, Sequence

import numpy as np

from device.gaze.validation import MIN_KEPT_SHARE
from device.tracker import EyeView
from store.types.messages import Message, say
from store.types.recording import Eye, EyeCalibration

MIN_SEEN_SHARE = 0.5
DARKEST, BRIGHTEST = 20, 230  # an eye picture's median grey
EDGE_SHARE = 0.15  # of the picture, which the pupil needs for looking about
DISTANCE_TOLERANCE = 0.1

STARTING = say("Waiting for the cameras.")
TOO_DARK = say("An eye picture is too dark. Check the headset's infrared lights.")
TOO_BRIGHT = say("An eye picture is washed out. Move out of the sunlight.")
AIM = {
    Eye.LEFT: say("Aim the left eye camera so that the pupil is in the middle, clear of hair and lashes."),
    Eye.RIGHT: say("Aim the right eye camera so that the pupil is in the middle, clear of hair and lashes."),
}
COVER = {
    Eye.LEFT: say("The left eye can still be seen. Cover it fully."),
    Eye.RIGHT: say("The right eye can still be seen. Cover it fully."),
}
NO_SCREEN = say("The headset cannot see the screen. Ask the person to face it.")
HIDDEN_MARKERS = say("A corner square is hidden from the headset. Clear the view, and shade the screen.")
NOT_FOLLOWING = say("The eyes did not follow the target. Explain again, and check that the headset is snug.")


def about_eyes(
    views: Mapping[Eye, EyeView], seen_shares: Mapping[Eye, float], viewing: Eye
) -> Message | None:
    for side, view in views.items():
        seen = seen_shares[side] >= MIN_SEEN_SHARE
        if view.picture is None:
            return STARTING
        if side not in viewing.sides:
            if seen:
                return COVER[side]
        elif not seen:
            grey = np.median(view.picture)
            return TOO_DARK if grey < DARKEST else TOO_BRIGHT if grey > BRIGHTEST else AIM[side]
        elif view.pupil:
            height, width = view.picture.shape
            x, y = view.pupil[0], view.pupil[1] * width / height
            if min(x, 1 - x, y, 1 - y) < EDGE_SHARE:
                return AIM[side]
    return None


def about_screen(hidden_markers: int, distance_cm: float | None, planned_cm: float) -> Message | None:
    if distance_cm is None:
        return NO_SCREEN
    if distance_cm > planned_cm * (1 + DISTANCE_TOLERANCE):
        return say("Move the person {cm} cm closer to the screen.", cm=round(distance_cm - planned_cm))
    if distance_cm < planned_cm * (1 - DISTANCE_TOLERANCE):
        return say("Move the person {cm} cm further from the screen.", cm=round(planned_cm - distance_cm))
    return HIDDEN_MARKERS if hidden_markers else None


def about_calibration(eyes: Sequence[EyeCalibration], screen_seen_share: float) -> Message | None:
    failed = next((each for each in eyes if not each.accepted), None)
    if failed is None:
        return None
    if screen_seen_share < MIN_KEPT_SHARE:
        return NO_SCREEN
    return AIM[failed.eye] if failed.kept_share < MIN_KEPT_SHARE else NOT_FOLLOWING
