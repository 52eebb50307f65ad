"""Turns a recording into a battery's verdict."""

from dataclasses import replace
from math import isfinite

from kiosk.engine.battery import Battery
from kiosk.engine.stopping import Referee
from scoring.measurements import Measurements
from scoring.model.entitlement import too_poor
from scoring.model.model import Model
from scoring.quality import TOO_NOISY, TOO_SLOW
from store.types.messages import Message, say
from store.types.recording import Recording
from store.types.result import Result, Verdict

NOT_FINISHED = say("The test was not finished.")
NO_MODEL = say("Recorded but not judged: no model may judge it yet.")


def grade(
    battery: Battery, recording: Recording, model: Model | None, age_years: float, prevalence: float
) -> Result:
    measurements = battery.measure(recording)
    objection = model.objection(recording, measurements, age_years) if model else NO_MODEL
    result = Result(
        battery.key,
        Verdict.UNGRADED,
        objection or NO_MODEL,
        counts=objection is None,
        measures={
            name: float(value) if isfinite(value) else None for name, value in measurements.summary.items()
        },
        settings={
            "prevalence": prevalence,
            "protocol_version": recording.protocol_version,
            "feature_version": battery.feature_version,
            "stopped_early": recording.stopped_early,
        },
    )
    answer = None
    doubt = too_poor(model.manifest.scope, measurements.quality) if model else None
    if recording.stopped_early and model and not objection:
        # Only this model's own rule can say that fewer rounds are enough for it.
        standing = Referee(battery, model, age_years).standing(recording)
        answer = standing.answer if standing else None
        measurements = replace(measurements, problem=None if answer else measurements.problem)
        doubt = None if answer else doubt or NOT_FINISHED
    # A referral stands, whatever befell the trials that followed it for the field map.
    if not (answer and answer.refers) and (shortfall := _shortfall(battery, recording, measurements, result)):
        return shortfall
    if model is None or objection:
        return result
    if doubt:  # the person did all that was asked, so this never counts towards a referral
        return replace(result, verdict=Verdict.RETEST, reason=doubt)
    score = answer.score if answer else model.score(measurements)
    if answer.refers if answer else score >= model.threshold:
        verdict, reason = Verdict.REFER, say("The eye movements show a sign that should be checked.")
    else:
        verdict, reason = Verdict.PASS, say("This test found no sign of a problem.")
    return replace(
        result,
        verdict=verdict,
        reason=reason,
        grading=model.grading(score, prevalence),
        settings=result.settings | {"threshold": model.threshold, "score": score},
    )


def _shortfall(
    battery: Battery, recording: Recording, measurements: Measurements, result: Result
) -> Result | None:
    """The result where a model has nothing sound to judge."""
    if measurements.unable and battery.vision_test:
        # Tracked well and still unable is a finding, for which only an entitled model's test may refer.
        return replace(result, verdict=Verdict.REFER, reason=measurements.unable) if result.counts else result
    problem: Message | None = measurements.unable or measurements.problem
    if problem is None and recording.abandoned:
        problem = NOT_FINISHED
    if problem is None:
        return None
    blameless = recording.equipment_fault or recording.abandoned or problem in (TOO_NOISY, TOO_SLOW)
    return replace(
        result, verdict=Verdict.RETEST, reason=problem, unable=battery.vision_test and not blameless
    )
