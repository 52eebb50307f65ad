"""Three laptops and a hospital go round the whole loop, while the drop and the power misbehave."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta
from functools import cache
from random import Random

import pytest

from kiosk.engine import cohort, exchange, models, registry, training
from kiosk.engine.grading import grade
from kiosk.engine.hospital import diagnoses, referrals, sample
from kiosk.engine.hospital.models import release
from kiosk.engine.simulation import simulate
from kiosk.settings import Settings
from scoring.jobs import quietly
from scoring.model.entitlement import harms
from store.cases import Case
from store.records import Examined
from store.sync import outbox
from store.sync.drop import open_drop
from store.sync.tally import Counts
from store.types.result import ACUITY, Evidence, Verdict
from tests.day import forking
from tests.sync.computers import TODAY, programme, result
from tests.sync.killed import BUNDLE_BYTES, sync_until_killed

BATTERY = registry.battery("amblyopia")
WAITING = 8
FAULTS = ("dropped", "repeated", "held back", "cut short", "altered")


@cache
def clear_case(number):
    """Odd ones have amblyopia, plainly so, since so few could not otherwise give a model fit to approve."""
    judge = models.model_for(BATTERY, simulated=True)
    for seed in range(number * 100, number * 100 + 100):
        recording = simulate(BATTERY, ("typical", "affected")[number % 2], seed)
        measured = BATTERY.measure(recording)
        if not (measured.problem or measured.unable) and abs(judge.score(measured) - number % 2) < 0.2:
            break
    recording = replace(recording, simulated=False)  # it stands in for a real child's, so it is ungraded
    return recording, grade(BATTERY, recording, None, 8, BATTERY.prevalence)


class Mischief:
    def __init__(self, hospital, vans):
        self.hospital, self.vans, self.random = hospital, vans, Random(8)
        self.done, self.withheld, self.ever_seen = Counter(), [], []
        self.processes = forking.processes()

    def sync(self, computer):
        with computer.at_the_keyboard():
            synced = exchange.sync(computer.store, Settings(sync=computer.drop), "", quietly)
        self.done["set aside"] += len(synced.tally.set_aside)
        return synced

    def kill(self, computer, most_steps):
        steps = self.random.randint(2, most_steps)
        about = (computer.home, computer.store.db.key, computer.drop, steps)
        child = self.processes.Process(target=sync_until_killed, args=about)
        child.start()
        child.join()
        assert child.exitcode in (0, -9)
        self.done[f"killed {computer.card.role}"] += child.exitcode != 0

    def tamper(self, computer):
        site_id = computer.card.site_id
        with open_drop(computer.drop) as drop:
            for name, size in drop.bundles_for(site_id).items():
                self.ever_seen.append((site_id, bundle := drop.read_bundle(site_id, name, size)))
                if len(self.ever_seen) % 3:
                    continue
                self.done[fault := FAULTS[len(self.ever_seen) // 3 % len(FAULTS)]] += 1
                place = self.random.randrange(size)
                if fault in ("repeated", "held back"):
                    self.withheld.append((site_id, bundle))
                if fault in ("dropped", "held back"):
                    drop.remove_bundle(site_id, name)
                elif fault == "cut short":
                    drop.write_bundle(site_id, name, bundle[:place])
                elif fault == "altered":
                    drop.write_bundle(
                        site_id, name, bundle[:place] + bytes([bundle[place] ^ 1]) + bundle[place + 1 :]
                    )

    def replay(self, bundles):
        with open_drop(self.hospital.drop) as drop:
            for site_id, bundle in bundles:
                drop.write_bundle(site_id, f"{self.random.getrandbits(64):x}.age", bundle)

    def bad_week(self):
        for van in self.vans:
            self.kill(van, 12)
            self.sync(van)
        self.tamper(self.hospital)
        for most_steps in (400, 8):
            self.kill(self.hospital, most_steps)
        self.sync(self.hospital)
        for van in self.vans:
            self.tamper(van)
        self.replay(self.withheld)
        self.withheld.clear()

    def settle(self):
        def quiet():
            tallies = [self.sync(computer).tally for computer in (*self.vans, self.hospital)]
            return all(each.unreceipted == each.sent == each.received == Counts() for each in tallies)

        assert any(quiet() for _week in range(3))
        for van in self.vans:
            assert van.records() == self.hospital.records(home=van)


@pytest.fixture(autouse=True)
def small_bundles(monkeypatch):
    monkeypatch.setattr(outbox, "BUNDLE_BYTES", BUNDLE_BYTES)


@pytest.mark.drill
@pytest.mark.timeout(900)
def test_sync_drill(tmp_path):
    def trained(store):
        quick = replace(BATTERY, recipe=replace(BATTERY.recipe, trees=20, repeats=1))
        return training.train(quick, cohort.stored(BATTERY, store)).model

    go_round(tmp_path, None, trained, examined=64, recordings=64)


@pytest.mark.drill
@pytest.mark.timeout(900)
@pytest.mark.parametrize("server", ["sftp_server", "s3_server"])
def test_sync_drill_on_a_server(server, request, tmp_path):
    """The same exchange and faults. Training does not touch the drop, so the shipped model stands in."""
    model = models.model_for(BATTERY, simulated=True)
    model = replace(model, manifest=replace(model.manifest, evidence=Evidence.CLINICAL))
    go_round(tmp_path, request.getfixturevalue(server), lambda store: model, examined=12, recordings=4)


def go_round(tmp_path, drop, new_model, examined, recordings):
    hospital, *vans = programme(tmp_path, 3, drop)
    mischief = Mischief(hospital, vans)

    def screen(number, acuity, days_ago=3):
        recording, ungraded = clear_case(number % recordings)
        results, day = [result(ACUITY, acuity), ungraded], TODAY - timedelta(days_ago)
        return vans[number % 3].screen(f"Child Number{number}", results, recording, day)

    # The letter test finds the first cases. One family then withdraws, and one child was entered twice.
    children = [screen(number, (Verdict.PASS, Verdict.REFER)[number % 2]) for number in range(examined)]
    leaver, twin = screen(3, Verdict.REFER), screen(0, Verdict.PASS)
    mischief.bad_week()
    vans[0].store.people.withdraw(leaver.id)
    vans[0].store.people.merge(twin.id, children[0].id)
    vans[1].store.people.update(replace(children[1], name="Corrected Name"))
    mischief.bad_week()
    mischief.settle()
    assert len(hospital.names()) == examined and "Corrected Name" in hospital.names()

    sample.draw(hospital.store, BATTERY.key, 100)
    assert len(referrals.worklist(hospital.store, TODAY, 30)) == examined
    for number, child in enumerate(children):
        findings = diagnoses.Findings(BATTERY.key, bool(number % 2), TODAY, "Examiner")
        entered = diagnoses.enter(Case(hospital.store, child), findings)
        assert entered.why is (Examined.SAMPLED, Examined.REFERRED)[number % 2]
    waiting = {number: screen(number, Verdict.PASS) for number in range(examined, examined + WAITING)}
    too_old = screen(examined + 1, Verdict.PASS, days_ago=200)
    mischief.bad_week()

    model = new_model(hospital.store)
    release(hospital.store, model := model.approved("Clinician", harms(model.manifest, 0.014), TODAY))
    mischief.bad_week()
    mischief.bad_week()
    mischief.settle()
    mischief.replay(mischief.ever_seen)  # every old bundle comes round once more
    mischief.settle()

    assert all(mischief.done[each] for each in (*FAULTS, "set aside", "killed laptop", "killed hospital"))
    assert hospital.store.people.find(leaver.id) is None
    assert len(hospital.store.sessions.all()) == examined + WAITING + 2
    newly_referred = set()
    for number, child in [*waiting.items(), *enumerate(children), (None, too_old)]:
        visit = hospital.store.visits.of(child.id)[0]
        _acuity, _ungraded, *later = (each.result for each in hospital.store.results.history(visit.id))
        if number not in waiting:
            assert later == []
            continue
        recording = hospital.store.sessions.recording(hospital.store.sessions.of(visit.id)[0].id)
        graded = grade(BATTERY, recording, model, visit.age_years, BATTERY.prevalence)
        assert later == ([graded] if graded.grading else [])  # some are noisier than any that it learned from
        if graded.grading and graded.verdict is Verdict.REFER:
            assert later[0].grading.model_id == model.id
            newly_referred.add(child.id)
    listed = [call for van in vans for call in referrals.follow_ups(van.store, TODAY, 30)]
    assert newly_referred and {call.case.person.id for call in listed if call.late} == newly_referred
    assert len(listed) == len(newly_referred)
    assert sum(len(referrals.outcomes(van.store)) for van in vans) == examined
    for van in vans:
        with van.at_the_keyboard():
            assert [each.id for each in models.installed(BATTERY, simulated=False)] == [model.id]
    assert not any(b"Child Number" in bundle for _site_id, bundle in mischief.ever_seen)
