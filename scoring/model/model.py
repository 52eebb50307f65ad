"""A frozen model: it scores a person, and says whom it may not judge."""

import hashlib
import math
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import msgspec
import numpy as np

from scoring.measurements import Measurements
from scoring.model.calibration import Curve, class_shares, eye_numbers, person_scores
from scoring.model.entitlement import RATE_TOLERANCE, SIMULATED, harms, shortfalls, too_clean
from scoring.model.manifest import Approval, Harms, Manifest
from scoring.model.stopping import Rule
from scoring.model.trees import Step, Trees
from scoring.statistics import at_prevalence, predictive_values
from store.types.messages import Message, UserError, say
from store.types.recording import Eye, Recording
from store.types.result import Evidence, Grading


@dataclass(frozen=True)
class Explanation:
    """How a single tree judged one eye."""

    eye: Eye
    steps: tuple[Step, ...]
    shares: dict[str, float]  # the probability of each class, had the classes been equally common


@dataclass(frozen=True, eq=False)
class Model:
    manifest: Manifest
    trees: Trees
    curve: Curve
    threshold: float  # a score at or above it refers
    hint: Trees | None = None
    hint_curves: tuple[Curve, ...] = ()  # one a class
    approval: Approval | None = None
    rule: Rule | None = None  # for stopping early

    @property
    def all_trees(self) -> list[Trees]:
        return list(filter(None, (self.trees, self.hint, self.rule.forecast if self.rule else None)))

    @cached_property
    def id(self) -> str:
        """Follows from everything but the approval, which names it."""
        limits = self.rule and (self.rule.boundary, self.rule.curve)
        digest = hashlib.sha256(
            msgspec.json.encode((self.manifest, self.curve, self.threshold, self.hint_curves, limits))
        )
        for trees in self.all_trees:
            digest.update(trees.nodes.tobytes() + trees.roots.tobytes() + trees.values.tobytes())
        return f"{self.manifest.scope.battery}-{digest.hexdigest()[:12]}"

    def score(self, measurements: Measurements) -> float:
        """The probability of being a case, were half of all people cases. Ask `objection` first."""
        row_scores = self.trees.predict(measurements.rows)[:, 0]
        eyes = eye_numbers(measurements.row_eyes)
        return float(self.curve(person_scores(row_scores, np.zeros_like(eyes), eyes))[0])

    def grading(self, score: float, prevalence: float) -> Grading:
        held_out = self.manifest.held_out
        values = predictive_values(held_out.sensitivity, held_out.specificity, prevalence)
        return Grading(
            model_id=self.id,
            evidence=self.manifest.evidence,
            probability=at_prevalence(score, prevalence),
            prevalence=prevalence,
            sensitivity=held_out.sensitivity,
            specificity=held_out.specificity,
            ppv=values.ppv,
            npv=values.npv,
        )

    def explain(self, measurements: Measurements, *, hint: bool = False) -> list[Explanation]:
        """Each row's way through a single-tree model: the tree that refers, or the one that hints."""
        trees = self.hint if hint else self.trees
        if trees is None or len(trees.roots) > 1:
            return []
        classes = self.manifest.hint_classes if hint else ("affected",)
        leaves = trees.predict(measurements.rows)
        outputs = (class_shares(leaves, self.hint_curves) if hint else self.curve(leaves)).tolist()
        return [
            Explanation(eye, trees.path(row, measurements.names), dict(zip(classes, shares, strict=True)))
            for eye, row, shares in zip(measurements.row_eyes, measurements.rows, outputs, strict=True)
        ]

    def bar_to_real_people(self) -> Message | None:
        """Worked out afresh each time, so that an approval alone entitles nothing."""
        if missing := shortfalls(self.manifest):
            return missing[0]
        if not (self.approval and self.approval.model_id == self.id and self.approval.clinician.strip()):
            return say("No clinician has approved this model.")
        return None

    def objection(
        self, recording: Recording, measurements: Measurements, age_years: float | None
    ) -> Message | None:
        """Why this model may not grade this recording, if there is a reason."""
        if not recording.simulated and self.bar_to_real_people():
            return say("No model has been approved to grade real people with this test.")
        return self.misfit(recording, measurements, age_years)

    def misfit(
        self, recording: Recording, measurements: Measurements, age_years: float | None
    ) -> Message | None:
        """Why the recording lies outside what the model was made for."""
        scope = self.manifest.scope
        if (
            recording.simulated != (self.manifest.evidence is Evidence.SIMULATED)
            or (recording.battery, recording.protocol_version) != (scope.battery, scope.protocol_version)
            or measurements.names != self.manifest.features
        ):
            return say("The model was made for another version of this test.")
        if age_years is None or not scope.ages_years[0] <= age_years < scope.ages_years[1] + 1:
            return say(
                "The model is for ages {low} to {high}.", low=scope.ages_years[0], high=scope.ages_years[1]
            )
        if measurements.problem and math.isnan(measurements.quality.rate_hz):
            return None  # nothing was recorded, which is a retest and no fault of the model
        slowest, fastest = scope.rate_hz
        if (
            not slowest * (1 - RATE_TOLERANCE)
            <= measurements.quality.rate_hz
            <= fastest * (1 + RATE_TOLERANCE)
        ):
            return say("The model was made for cameras of another speed.")
        if not measurements.problem and too_clean(scope, measurements.quality):
            return say("The model was made for less exact cameras.")
        if not (measurements.problem or measurements.unable or np.isfinite(measurements.rows).any()):
            return say("The recording gave the model nothing to judge.")
        return None

    def approved(self, clinician: str, shown: Harms, day: date, *, rehearsal: bool = False) -> "Model":
        """`shown` is what the clinician saw. A rehearsal's simulated model still grades no real person."""
        if missing := [each for each in shortfalls(self.manifest) if not (rehearsal and each == SIMULATED)]:
            raise UserError(missing[0].template, **missing[0].values)
        if not clinician.strip() or len(clinician) > 200:
            raise UserError("Give the name of the clinician who approves the model.")
        if not math.isfinite(shown.prevalence) or shown != harms(self.manifest, shown.prevalence):
            raise UserError("The figures shown belong to another model; review this one before approving it.")
        return replace(self, approval=Approval(self.id, clinician.strip(), day, shown))
