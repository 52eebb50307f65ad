"""The programme report: how many were screened, referred, seen and confirmed, and where testing fails."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from datetime import date
from statistics import fmean

import numpy as np

from kiosk.engine.battery import Battery
from kiosk.engine.hospital.exports import open_batteries
from kiosk.engine.hospital.referrals import confidential, referrals
from kiosk.plots import Bars
from kiosk.reports.figures import interval
from kiosk.reports.page import Section, Table, report_page
from scoring.statistics import wilson
from store.cases import Case, screened
from store.records import Examined
from store.store import Store
from store.types.result import Estimate, Grading, Verdict

STAGES = ("Screened", "Referred", "Attended", "Confirmed")
NOT_RECORDED = "not recorded"


@dataclass(frozen=True)
class ModelRecord:
    """How one model's referrals turned out, a person counting once."""

    battery: str
    model_id: str
    referred: int
    examined: int
    confirmed: int
    observed_ppv: Estimate
    predicted_ppv: Estimate


@dataclass(frozen=True)
class Share:
    count: int
    of: int


@dataclass(frozen=True)
class Programme:
    practice: bool
    stages: list[int]
    stages_by_site: dict[str, list[int]]
    models: list[ModelRecord]
    untestable_by_operator: dict[str, Share]
    untestable_by_headset: dict[str, Share]


def summarise(store: Store) -> Programme:
    cases = list(screened(store))
    by_site = defaultdict(list)
    by_operator, by_headset = defaultdict(list), defaultdict(list)
    for case in cases:
        by_site[case.visits[0].site or NOT_RECORDED].append(_stage_reached(case))
        headsets = {session.id: session.headset for _visit, session in case.sessions}
        for visit, finding in case.findings:
            if finding.session_id in headsets:
                untestable = finding.result.verdict is Verdict.RETEST or finding.result.unable
                by_operator[visit.operator or NOT_RECORDED].append(untestable)
                by_headset[headsets[finding.session_id] or NOT_RECORDED].append(untestable)
    return Programme(
        store.practice,
        _funnel([stage for stages in by_site.values() for stage in stages]),
        {site: _funnel(stages) for site, stages in sorted(by_site.items())},
        [record for battery in open_batteries(store) for record in _model_records(battery, cases)],
        *(
            {name: Share(sum(flags), len(flags)) for name, flags in sorted(group.items())}
            for group in (by_operator, by_headset)
        ),
    )


def _stage_reached(case: Case) -> int:
    calls = [call for call in referrals(case) if not confidential(call.test)]
    answers = [diagnosis for call in calls for diagnosis in call.answers]
    return bool(calls) + bool(answers) + any(diagnosis.positive for diagnosis in answers)


def _funnel(reached: Sequence[int]) -> list[int]:
    return [sum(each >= stage for each in reached) for stage in range(len(STAGES))]


def _model_records(battery: Battery, cases: Iterable[Case]) -> list[ModelRecord]:
    referred: dict[str, dict[Case, Grading]] = defaultdict(dict)
    for case in cases:
        for _visit, finding in case.findings:
            result = finding.result
            if result.test == battery.key and result.verdict is Verdict.REFER and result.grading:
                referred[result.grading.model_id][case] = result.grading
    records = []
    for model_id, gradings in referred.items():
        # The hospital's own patients were chosen for their diagnosis, so they say nothing of screening.
        field = {case: grading for case, grading in gradings.items() if not _own_patient(case, battery)}
        found = [case.diagnoses[battery.key].positive for case in field if battery.key in case.diagnoses]
        if field:
            ppvs = [grading.ppv for grading in field.values()]
            predicted = Estimate(*(fmean(each) for each in zip(*map(astuple, ppvs), strict=True)))
            observed = wilson(sum(found), len(found))
            records.append(
                ModelRecord(battery.key, model_id, len(field), len(found), sum(found), observed, predicted)
            )
    return records


def _own_patient(case: Case, battery: Battery) -> bool:
    diagnosis = case.diagnoses.get(battery.key)
    return diagnosis is not None and diagnosis.why is Examined.PATIENT


def programme_page(programme: Programme, today: date) -> str:
    sections = [
        _funnel_section(programme),
        _models_section(programme.models),
        _untestable_section(programme),
    ]
    return report_page("Programme report", f"All records on this computer, {today.isoformat()}", sections)


def _funnel_section(programme: Programme) -> Section:
    everyone, referred, attended, confirmed = programme.stages
    rows = [[site, *stages] for site, stages in programme.stages_by_site.items()]
    return Section(
        "From screening to diagnosis",
        [
            f"Of {everyone} people screened, {referred} were referred. Of those, {attended} have been "
            f"examined, and a condition was confirmed in {confirmed}. Not yet seen: {referred - attended}.",
            "Each person counts once, at the site of their first visit. Referrals from a confidential "
            "battery are left out.",
        ],
        [Table("People by site", ["Site", *STAGES], [*rows, ["All", *programme.stages]])],
        [Bars("People at each stage", "People", STAGES, np.array(programme.stages, float))],
        ["This is a practice programme. Its people are simulated, and no figure here is clinical evidence."]
        * programme.practice,
    )


def _models_section(records: Sequence[ModelRecord]) -> Section:
    title = "Predicted and observed PPV"
    if not records:
        return Section(title, ["No model has referred anyone yet."])
    rows = [
        [
            *(each.battery, each.model_id, each.referred, each.examined, each.confirmed),
            *(interval(each.observed_ppv, ".0%"), interval(each.predicted_ppv, ".0%")),
        ]
        for each in records
    ]
    bars = {
        f"{each.model_id}, {kind}": 100 * estimate.value
        for each in records
        if each.examined
        for kind, estimate in (("observed", each.observed_ppv), ("predicted", each.predicted_ppv))
    }
    header = ["Battery", "Model", "Referred", "Examined", "Confirmed", "Observed PPV", "Predicted PPV"]
    return Section(
        title,
        [
            "Predicted PPV comes from the model's held-out results, at the prevalence set on the laptops. "
            "Observed PPV is among its referrals who were examined, without the hospital's own patients. "
            "It reads high if those who attend are worse off, or if the headset was offered mostly to "
            "people who failed the letter test. Intervals are 95%."
        ],
        [Table("Referrals by each model", header, rows)],
        [Bars("PPV", "%", list(bars), np.array(list(bars.values())))] if bars else [],
    )


def _untestable_section(programme: Programme) -> Section:
    tables, plots = [], []
    groups = {"operator": programme.untestable_by_operator, "headset": programme.untestable_by_headset}
    for by, shares in groups.items():
        rates = {name: wilson(share.count, share.of) for name, share in shares.items()}
        rows = [[name, share.of, share.count, interval(rates[name], ".0%")] for name, share in shares.items()]
        tables.append(
            Table(f"By {by}", [by.capitalize(), "Tests", "Untestable", "Rate (95% interval)"], rows)
        )
        percents = np.array([100 * rate.value for rate in rates.values()])
        plots.append(Bars(f"Untestable, by {by}", "%", list(rates), percents))
    title = "Who could not be tested"
    if not programme.untestable_by_headset:
        return Section(title, ["Nobody has worn the headset yet."])
    about = (
        "A headset test is untestable when its last try gave data too poor to judge, or the person could "
        "not do it. An operator far above the rest may need training; a headset, mending."
    )
    return Section(title, [about], tables, plots)
