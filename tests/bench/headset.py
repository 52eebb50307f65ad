"""Accuracy and slip on the rendered headset, with lens distortion and sway of 3 cm and 5 degrees."""

import math
from collections import Counter

import numpy as np

from device.simulated.children import amblyopia_child
from device.tracker import Slip
from store.types.recording import Eye
from tasks import calibration
from tests.device.sitting import Sitting, swaying

SLIP_MM = 2.0
CROSSES = 6


def mend(sitting):
    """As the run loop does: validate, and else calibrate with one repeat."""
    if sitting.validate().good_eyes == Eye.BOTH.sides:
        return "corrected and validated"
    for _attempt in range(2):
        if sitting.calibrate().good_eyes:
            return "recalibrated"
    return "refused"


def main(people=30, first_seed=1000):
    for kind in ("typical", "affected"):
        validations, true_deg, mended_deg, outcomes, alarms, crosses = [], [], [], Counter(), 0, 0
        for seed in range(first_seed, first_seed + people):
            sitting = Sitting(swaying(amblyopia_child(kind, seed)))
            first = sitting.calibrate()
            validations += first.eyes
            if not (good_eyes := first.good_eyes or sitting.calibrate().good_eyes):
                continue
            played = sitting.play(lambda now, needs=sitting.needs: calibration.fit(now, needs))
            true_deg += [np.median(sitting.errors_deg(played, side)) for side in good_eyes]
            for _cross in range(CROSSES):
                crosses += 1
                if sitting.cross() is Slip.SUSPECTED:
                    alarms += 1
                    mend(sitting)
            sitting.person.slip(SLIP_MM * math.cos(seed), SLIP_MM * math.sin(seed))
            outcomes[
                mend(sitting) if sitting.cross() is Slip.SUSPECTED else "not noticed at the first cross"
            ] += 1
            played = sitting.play(lambda now, needs=sitting.needs: calibration.check(now, needs))
            errors = (sitting.errors_deg(played, side) for side in Eye.BOTH.sides)
            mended_deg += [np.median(each) for each in errors if len(each)]

        errors_deg = [math.inf if each.error_deg is None else each.error_deg for each in validations]
        precisions_deg = [each.precision_deg for each in validations if each.precision_deg]
        print(f"{people} {kind} simulated children, each eye's first calibration")
        print(f"  median validation error {np.median(errors_deg):.2f} deg (goal 0.4; the paper accepts 0.8)")
        print(f"  accepted {np.mean([each.accepted for each in validations]):.0%}", end=", ")
        print(f"median share kept {np.median([each.kept_share for each in validations]):.0%}", end=", ")
        print(f"median precision {np.median(precisions_deg):.2f} deg")
        print(f"  from true gaze {np.median(true_deg):.2f} deg, after a slip {np.median(mended_deg):.2f}")
        print(f"  false alarms of slip: {alarms} in {crosses} crosses")
        print(f"  slips of {SLIP_MM} mm: {dict(outcomes)}")
