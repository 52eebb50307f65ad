"""Entering what an examination found, with the screening result out of sight."""

from dataclasses import dataclass, field, replace
from datetime import date

from kiosk.engine import registry
from kiosk.engine.hospital.referrals import EYES, examination
from kiosk.engine.hospital.sample import why_examined
from kiosk.i18n import _
from store.cases import Case
from store.dates import Reading
from store.names import tidy
from store.records import Diagnosis
from store.types.messages import Message, UserError, say
from store.types.recording import Eye
from store.types.result import ACUITY

OTHER = ACUITY  # a finding that no battery looks for, such as a need for glasses, answers the letter test


@dataclass(frozen=True)
class ClinicalMeasure:
    label: Message
    low: float
    high: float


MEASURES = {
    "right_acuity_logmar": ClinicalMeasure(say("Best acuity, right (logMAR)"), -0.5, 3),
    "left_acuity_logmar": ClinicalMeasure(say("Best acuity, left (logMAR)"), -0.5, 3),
    "right_spherical_equivalent_d": ClinicalMeasure(say("Spherical equivalent, right (D)"), -35, 25),
    "left_spherical_equivalent_d": ClinicalMeasure(say("Spherical equivalent, left (D)"), -35, 25),
    "stereoacuity_arcsec": ClinicalMeasure(say("Stereoacuity (arcsec)"), 5, 10_000),
}


TYPE_WORDS = {"glaucoma": say("Glaucoma"), "neuro-ophthalmic": say("Neuro-ophthalmic")}


def type_word(kind: str) -> str:
    """A known type in the operator's language, and free text as it was typed."""
    return _(TYPE_WORDS[kind]) if kind in TYPE_WORDS else kind


def conditions() -> dict[str, Message]:
    named = {key: battery.condition for key, battery in registry.batteries().items()}
    return named | {OTHER: say("Another eye condition")}


def conditions_to_settle(case: Case, test: str) -> list[str]:
    """What to look for in the examination that `test` calls for. It does not depend on results."""
    done = {session.battery for _visit, session in case.sessions}
    keys = [key for key in conditions() if key in done and examination(key) == examination(test)]
    return [*keys, OTHER] if examination(test) == EYES else keys


def known_types(test: str) -> tuple[str, ...]:
    """The types that the battery's model learns to tell apart. With none, the type is free text."""
    return () if test == OTHER else registry.battery(test).recipe.hint_classes[1:]


@dataclass(frozen=True)
class Findings:
    """What the examiner states. The rest of a diagnosis is worked out."""

    test: str
    positive: bool
    day: date
    clinician: str
    eye: Eye | None = None
    type: str = ""
    measures: dict[str, float] = field(default_factory=dict)

    def checked(self) -> "Findings":
        for key, value in self.measures.items():
            if not MEASURES[key].low <= value <= MEASURES[key].high:
                raise UserError(
                    "{measure} must be from {low} to {high}; correct it or leave it empty.",
                    measure=_(MEASURES[key].label),
                    low=MEASURES[key].low,
                    high=MEASURES[key].high,
                )
        if not self.positive and (self.type or self.eye):
            raise UserError(
                "An eye or a type is given for a condition that was not found; correct one of them."
            )
        if self.type and (known := known_types(self.test)) and self.type not in known:
            raise UserError("The type must be one of {known}, or empty.", known=", ".join(known))
        return self

    @classmethod
    def of(cls, held: Diagnosis) -> "Findings":
        return cls(held.battery, held.positive, held.day, held.clinician, held.eye, held.type, held.measures)

    def is_held(self, case: Case) -> bool:
        held = case.diagnoses.get(self.test)
        return held is not None and Findings.of(held) == replace(
            self, clinician=held.clinician, type=tidy(self.type)
        )


def examined_on(reading: Reading | None) -> date:
    if reading is None or reading.rough:
        raise UserError("The date of the examination is missing, incomplete or in the future; correct it.")
    return reading.day


def read_number(typed: str) -> float:
    try:
        return float(typed.replace(",", "."))
    except ValueError:
        raise UserError("“{value}” is not a number; correct it.", value=typed[:40]) from None


def enter(case: Case, findings: Findings) -> Diagnosis:
    why, chance = why_examined(case, findings.test)
    # A result that was made on this computer was shown on it too.
    seen = results_were_shown(case) or (
        case.registered_here and any(v.day <= findings.day for v in case.visits)
    )
    return case.store.diagnoses.save(
        Diagnosis(
            person_id=case.person.id,
            battery=findings.test,
            positive=findings.positive,
            day=findings.day,
            why=why,
            chance=chance,
            type=tidy(findings.type),
            eye=findings.eye,
            measures=findings.measures,
            clinician=tidy(findings.clinician),
            blinded=not seen,
        )
    )


def show_results(case: Case) -> None:
    """To be called before a person's results are shown. Any diagnosis entered afterwards is not blinded."""
    with case.store.atomic():
        case.store.db.set_note(f"results-shown:{case.person.id}", True)
        case.store.audit.log("looked at screening results", case.person.id)


def results_were_shown(case: Case) -> bool:
    return bool(case.store.db.note(f"results-shown:{case.person.id}", bool))
