"""The programme report: how many were screened, referred, seen and confirmed, and where testing fails."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from datetime import date
from statistics import fmean

import numpy as np

from kiosk.engine.battery import Battery
from kiosk.engine.hospital.exports import open_batteries
from kiosk.engine.hospital.referrals import referrals
from kiosk.engine.triage import confidential
from kiosk.i18n import _
from kiosk.plots import Bars
from kiosk.reports.figures import interval
from kiosk.reports.page import Section, Table, report_page
from scoring.statistics import wilson
from store.cases import Case, screened
from store.records import Examined
from store.store import Store
from store.sync.keys import Role
from store.sync.site import Site
from store.types.messages import say
from store.types.result import Estimate, Grading, Verdict

STAGES = (say("People screened"), say("Referred"), say("Attended"), say("Confirmed"))
NOT_RECORDED = say("not recorded")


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
    at_hospital = Site(store).role is Role.HOSPITAL
    for case in cases:
        if not (at_hospital and case.registered_here):  # its own patients came already diagnosed
            by_site[case.visits[0].site or _(NOT_RECORDED)].append(_stage_reached(case))
        headsets = {session.id: session.headset for _visit, session in case.sessions}
        for visit, finding in case.findings:
            if finding.session_id in headsets:
                untestable = finding.result.verdict is Verdict.RETEST or finding.result.unable
                by_operator[visit.operator or _(NOT_RECORDED)].append(untestable)
                by_headset[headsets[finding.session_id] or _(NOT_RECORDED)].append(untestable)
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
    return report_page(_("Programme report"), _("All records on this computer, {day}", day=today), sections)


def _funnel_section(programme: Programme) -> Section:
    everyone, referred, attended, confirmed = programme.stages
    rows = [[site, *stages] for site, stages in programme.stages_by_site.items()]
    stages = [_(stage) for stage in STAGES]
    figures = _(
        "People screened: {everyone}. Referred: {referred}. Of those, examined: {attended}, with a condition "
        "confirmed in {confirmed}. Not yet seen: {unseen}.",
        everyone=everyone,
        referred=referred,
        attended=attended,
        confirmed=confirmed,
        unseen=referred - attended,
    )
    counting = _(
        "Each person counts once, at the site of their first visit. The hospital's own patients, and "
        "referrals from a confidential battery, are left out."
    )
    warning = _(
        "This is a practice programme. Its people are simulated, and no figure here is clinical evidence."
    )
    return Section(
        _("From screening to diagnosis"),
        [figures, counting],
        [Table(_("People by site"), [_("Site"), *stages], [*rows, [_("Everyone"), *programme.stages]])],
        [Bars(_("People at each stage"), _("People"), stages, np.array(programme.stages, float))],
        [warning] * programme.practice,
    )


def _models_section(records: Sequence[ModelRecord]) -> Section:
    title, observed, predicted = _("Predicted and observed PPV"), _("Observed PPV"), _("Predicted PPV")
    if not records:
        return Section(title, [_("No model has referred anyone yet.")])
    rows = [
        [
            *(each.model_id, each.referred, each.examined, each.confirmed),
            *(interval(each.observed_ppv, ".0%"), interval(each.predicted_ppv, ".0%")),
        ]
        for each in records
    ]
    plots = [
        Bars(
            each.model_id,
            "%",
            [observed, predicted],
            100 * np.array([each.observed_ppv.value, each.predicted_ppv.value]),
        )
        for each in records
        if each.examined
    ]
    about = _(
        "Predicted PPV comes from the model's held-out results, at the prevalence set on the laptops. "
        "Observed PPV is among its referrals who were examined, without the hospital's own patients. "
        "It reads high if those who attend are worse off, or if the headset was offered mostly to "
        "people who failed the letter test. Intervals are 95%."
    )
    header = [_("Model"), *map(_, STAGES[1:]), observed, predicted]
    return Section(title, [about], [Table(_("Referrals by each model"), header, rows)], plots)


def _untestable_section(programme: Programme) -> Section:
    title = _("Who could not be tested")
    if not programme.untestable_by_headset:
        return Section(title, [_("Nobody has worn the headset yet.")])
    tables, plots = [], []
    for caption, by, shares in (
        (_("Untestable, by operator"), _("Operator"), programme.untestable_by_operator),
        (_("Untestable, by headset"), _("Headset"), programme.untestable_by_headset),
    ):
        rates = {name: wilson(share.count, share.of) for name, share in shares.items()}
        rows = [[name, share.of, share.count, interval(rates[name], ".0%")] for name, share in shares.items()]
        tables.append(Table(caption, [by, _("Tests"), _("Untestable"), _("Rate (95% interval)")], rows))
        plots.append(Bars(caption, "%", list(rates), np.array([100 * rate.value for rate in rates.values()])))
    about = _(
        "A headset test is untestable when its last try gave data too poor to judge, or the person could "
        "not do it. An operator far above the rest may need training; a headset, mending."
    )
    return Section(title, [about], tables, plots)
