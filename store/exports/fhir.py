"""One person's records as a FHIR R4 transaction. Ids are stable, so loading it again doubles nothing."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from math import isfinite
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from store.cases import Case
from store.records import Diagnosis, Finding, Visit
from store.types.result import Grading, Verdict

Json = dict[str, Any]

OURS = "urn:fieldgaze:"
HL7 = "http://terminology.hl7.org/CodeSystem/"


@dataclass(frozen=True)
class Test:
    """How a test is named outside the kiosk."""

    title: str
    condition: str
    confidential: bool


def transaction(case: Case, tests: Mapping[str, Test], unanswered: Collection[tuple[str, str]]) -> Json:
    """Only `tests` are exported. `unanswered` has the visit id and test of each open referral."""
    entries = []
    for resource, confidential in _resources(case, tests, unanswered):
        labels = [_coding(f"{HL7}v3-Confidentiality", "R")] * confidential
        labels += [_coding(f"{HL7}v3-ActReason", "HTEST")] * case.store.practice
        entries.append(
            {
                "fullUrl": f"urn:uuid:{resource['id']}",
                "resource": _pruned(resource | {"meta": {"security": labels}}),
                "request": {"method": "PUT", "url": f"{resource['resourceType']}/{resource['id']}"},
            }
        )
    return {"resourceType": "Bundle", "type": "transaction", "entry": entries}


def _resources(
    case: Case, tests: Mapping[str, Test], unanswered: Collection[tuple[str, str]]
) -> Iterator[tuple[Json, bool]]:
    patient = _patient(case)
    subject = {"subject": _reference(patient)}
    encounters = {visit.id: _encounter(visit) | subject for visit in case.visits}
    for resource in (patient, *encounters.values()):
        yield resource, False
    for visit, finding in case.findings:
        result = finding.result
        if test := tests.get(result.test):
            observation = _observation(visit, finding, test)
            made = [observation]
            if result.grading:
                made.append(_risk(observation, result.grading, test))
            if result.counts and result.verdict in (Verdict.URGENT, Verdict.REFER):
                made.append(_request(observation, result.verdict, (visit.id, result.test) in unanswered))
            for resource in made:
                yield resource | subject | {"encounter": _reference(encounters[visit.id])}, test.confidential
    for diagnosis in case.diagnoses.values():
        if test := tests.get(diagnosis.battery):
            yield _examination(diagnosis, test) | subject, test.confidential
            if diagnosis.positive:
                yield _condition(diagnosis, test) | subject, test.confidential


def _patient(case: Case) -> Json:
    person = case.person
    born = person.birth_date.isoformat() if person.birth_date else ""
    telecom = [{"system": "other", "value": person.contact}] if person.contact else []
    return _resource("Patient", person.id) | {
        "identifier": [{"system": f"{OURS}person", "value": person.code}],
        "name": [{"text": person.name}],
        "gender": person.sex,
        "birthDate": born[:4] if person.birth_estimated else born,
        "contact": [{"name": {"text": person.guardian}, "telecom": telecom}] * case.may_contact,
    }


def _encounter(visit: Visit) -> Json:
    return _resource("Encounter", visit.id) | {
        "status": "finished" if visit.finished else "in-progress",
        "class": _coding(f"{HL7}v3-ActCode", "FLD"),
        "period": {"start": visit.day.isoformat()},
        "location": [{"location": {"display": visit.site}}],
    }


def _observation(visit: Visit, finding: Finding, test: Test) -> Json:
    result = finding.result
    # By visit and test, so that a later grading takes the place of "ungraded".
    return _resource("Observation", f"{visit.id}/{result.test}") | {
        "status": "cancelled" if result.verdict is Verdict.SKIPPED else "final",
        "category": [{"coding": [_coding(f"{HL7}observation-category", "exam")]}],
        "code": _concept("test", result.test, test.title),
        "effectiveDateTime": visit.day.isoformat(),
        "valueCodeableConcept": _concept("verdict", result.verdict, str(result.reason)),
        "component": _components(result.measures),
    }


def _risk(observation: Json, grading: Grading, test: Test) -> Json:
    prediction = {
        "outcome": {"text": test.condition},
        "probabilityDecimal": round(100 * grading.probability, 4),  # R4 asks for a percentage
        "rationale": f"Per cent, at a prevalence of {grading.prevalence:.2%}; {grading.evidence} evidence.",
    }
    return _resource("RiskAssessment", observation["id"]) | {
        "status": "final",
        "method": _concept("model", grading.model_id),
        "occurrenceDateTime": observation["effectiveDateTime"],
        "basis": [_reference(observation)],
        "prediction": [prediction],
    }


def _request(observation: Json, verdict: Verdict, still_open: bool) -> Json:
    return _resource("ServiceRequest", observation["id"]) | {
        "status": "active" if still_open else "completed",
        "intent": "proposal",
        "priority": "urgent" if verdict is Verdict.URGENT else "routine",
        "code": {"text": "Clinical examination after screening"},
        "authoredOn": observation["effectiveDateTime"],
        "reasonReference": [_reference(observation)],
    }


def _examination(diagnosis: Diagnosis, test: Test) -> Json:
    return _resource("Observation", diagnosis.id) | {
        "status": "final",
        "code": _concept("examination", diagnosis.battery, f"Examination: {test.condition}"),
        "effectiveDateTime": diagnosis.day.isoformat(),
        "performer": [{"display": diagnosis.clinician}],
        "valueCodeableConcept": _concept("finding", "found" if diagnosis.positive else "not-found"),
        "component": _components(diagnosis.measures),
    }


def _condition(diagnosis: Diagnosis, test: Test) -> Json:
    return _resource("Condition", diagnosis.id) | {
        "clinicalStatus": {"coding": [_coding(f"{HL7}condition-clinical", "active")]},
        "verificationStatus": {"coding": [_coding(f"{HL7}condition-ver-status", "confirmed")]},
        "code": _concept(
            "condition", diagnosis.battery, ", ".join(filter(None, [test.condition, diagnosis.type]))
        ),
        "bodySite": [_concept("eye", diagnosis.eye)] if diagnosis.eye else [],
        "recordedDate": diagnosis.day.isoformat(),
        "asserter": {"display": diagnosis.clinician},
    }


def _components(measures: Mapping[str, float | None]) -> list[Json]:
    return [
        {"code": _concept("measure", name), "valueQuantity": {"value": float(f"{value:.6g}")}}
        for name, value in measures.items()
        if value is not None and isfinite(value)
    ]


def _resource(kind: str, key: str) -> Json:
    return {"resourceType": kind, "id": str(uuid5(NAMESPACE_URL, f"{OURS}{kind}/{key}"))}


def _reference(resource: Json) -> Json:
    return {"reference": f"urn:uuid:{resource['id']}"}


def _coding(system: str, code: str) -> Json:
    return {"system": system, "code": code}


def _concept(system: str, code: str, text: str = "") -> Json:
    return {"coding": [_coding(f"{OURS}{system}", code)], "text": text}


def _pruned(value: Any) -> Any:
    """FHIR forbids empty strings, lists and objects."""
    if isinstance(value, dict):
        return {key: kept for key, each in value.items() if (kept := _pruned(each)) not in ("", [], {})}
    if isinstance(value, list):
        return [kept for each in value if (kept := _pruned(each)) not in ("", [], {})]
    return value
