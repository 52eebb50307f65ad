"""From enrolled people to a frozen model, and a frozen model's test on new ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from kiosk.engine.battery import Battery
from kiosk.engine.cohort import Enrolment
from kiosk.engine.models import check_fit
from kiosk.engine.study import COMPARING, LEARNING, Intake, Measured, Study, conduct, take_in
from scoring.jobs import Progress, quietly
from scoring.measurements import Measurements
from scoring.model.entitlement import too_poor
from scoring.model.manifest import Manifest, Scope
from scoring.model.model import Model
from scoring.training.cohort import Participant, check_size
from scoring.training.final import Learned, freeze, learn
from scoring.training.groups import references
from scoring.training.hint import learn_hint
from scoring.training.metrics import HeldOut
from scoring.training.nested import Protocol
from scoring.training.rivals import Confounders, confounders
from scoring.training.stopping import Course, learn_rule, replay
from store.types.arrays import Floats
from store.types.messages import UserError
from store.types.recording import Eye
from store.types.result import Evidence

AS_USUAL = Protocol()
MISFIT = "Outside the model's ages, cameras or kind of evidence"
QUALITY_TAIL = 0.05  # a model learns little from the few recordings at either end


@dataclass(frozen=True, eq=False)
class Trained:
    model: Model  # not yet approved
    study: Study
    learned: Learned
    confounders: Confounders


@dataclass(frozen=True, eq=False)
class Validation:
    model: Model
    intake: Intake
    people: list[Participant]
    held_out: HeldOut


def train(
    battery: Battery, enrolment: Enrolment, protocol: Protocol = AS_USUAL, progress: Progress = quietly
) -> Trained:
    study = conduct(battery, enrolment, protocol, progress)
    evaluation, cohort, recipe = study.evaluation, study.evaluation.cohort, battery.recipe
    rivals = confounders(evaluation, partial(progress, COMPARING))
    learned = learn(cohort, recipe, protocol, partial(progress, LEARNING))
    sessions = [each for own in study.intake.usable for each in own]
    manifest = Manifest(
        scope=_scope(study),
        evidence=Evidence.SIMULATED if study.intake.simulated else Evidence.CLINICAL,
        learner=recipe.learner,
        seed=protocol.seed,
        features=cohort.names,
        sessions=len(sessions),
        sites=len({person.site for person in cohort.people}),
        last_day=max((each.sitting.day for each in sessions if each.sitting.day), default=None),
        held_out=evaluation.performance,
        confounding=rivals.verdict,
        references=references(evaluation.measures, ~cohort.labels, cohort.weights),
    )
    model = Model(manifest, freeze(learned.members), learned.decision.curve, learned.decision.threshold)
    if hint := learn_hint(cohort, recipe, protocol):
        model = replace(
            model,
            manifest=replace(manifest, hint_classes=recipe.hint_classes, hint_confusion=hint.confusion),
            hint=freeze([hint.tree], outputs=slice(None)),
            hint_curves=hint.curves,
        )
    courses = _courses(model, study.intake.first)
    if found := learn_rule(courses, evaluation.held_out, protocol.seed, partial(progress, LEARNING)):
        rule, held_out = found
        study = replace(study, evaluation=replace(evaluation, held_out=held_out))
        figures = replace(model.manifest, held_out=study.evaluation.performance, in_full=manifest.held_out)
        model = replace(model, manifest=figures, rule=rule)
    return Trained(model, study, learned, rivals)


def _courses(model: Model, sessions: Sequence[Measured]) -> list[Course]:
    def refers(both: Measurements, viewing: Eye) -> bool:
        own = [row for row, eye in enumerate(both.row_eyes) if eye is viewing]
        alone = replace(both, rows=both.rows[own], row_eyes=(viewing,) * len(own))
        return model.score(alone) >= model.threshold

    return [
        Course(person, glances, refers(session.measurements, viewing))
        for person, session in enumerate(sessions)
        for viewing, glances in session.glances.items()
    ]


def _scope(study: Study) -> Scope:
    """Only what both cases and controls reached: one stray person must not widen a range."""
    battery, first, labels = study.battery, study.intake.first, study.evaluation.cohort.labels

    def shared(values: Sequence[float] | Floats, tail: float = 0) -> tuple[float, float]:
        ends = np.array(
            [np.quantile(np.array(values)[group], (tail, 1 - tail)) for group in (labels, ~labels)]
        )
        return float(ends[:, 0].max()), float(ends[:, 1].min())

    def usual(name: str) -> tuple[float, float]:
        return shared(np.nan_to_num(study.evaluation.quality[name]), QUALITY_TAIL)

    youngest, oldest = shared([each.sitting.participant.age_years for each in first])
    return Scope(
        battery.key,
        battery.protocol_version,
        battery.feature_version,
        rate_hz=shared([round(each.measurements.quality.rate_hz, 1) for each in first]),
        ages_years=battery.ages_years if study.intake.simulated else (int(youngest), int(oldest)),
        eligibility=tuple(question.key for question in battery.questions),
        precision_deg=usual("precision_deg"),
        calibration_error_deg=usual("calibration_error_deg"),
        valid_share=usual("valid_share"),
    )


def validate(
    battery: Battery, model: Model, enrolment: Enrolment, progress: Progress = quietly
) -> Validation:
    """Judge people with the model exactly as it was frozen. It need not have been approved."""
    check_fit(model, battery)
    intake = take_in(battery, enrolment, progress)
    fitting = [
        own
        for own in intake.usable
        if not model.misfit(own[0].header, own[0].measurements, own[0].sitting.participant.age_years)
    ]
    if not fitting:
        raise UserError("No diagnosed person who fits the model has been tested since it was trained.")
    poor = [own for own in fitting if too_poor(model.manifest.scope, own[0].measurements.quality)]
    intake = replace(
        intake,
        usable=[own for own in fitting if own not in poor],
        too_poor=intake.too_poor + [own[0].sitting.participant for own in poor],
        left_out=intake.left_out | {MISFIT: len(intake.usable) - len(fitting)},
    )
    people = [each.sitting.participant for each in intake.first]
    check_size(people)
    scores = np.array([[model.score(each.measurements) for each in intake.first]])
    labels, weights = np.array([each.case for each in people]), np.array([each.weight for each in people])
    held_out = HeldOut(labels, weights, scores, scores, scores >= model.threshold)
    if rule := model.rule:
        courses = _courses(model, intake.first)
        forecasts = [rule.forecast.predict(course.glances)[:, 0] for course in courses]
        held_out = replay(courses, forecasts, rule.boundary, held_out)
    return Validation(model, intake, people, held_out)
