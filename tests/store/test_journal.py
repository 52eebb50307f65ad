import random
from dataclasses import replace

import pytest

from store.store import open_practice
from store.types.messages import UserError
from tests.store.making import DAY, recording, trial, visit


@pytest.fixture
def hospital(tmp_path):
    with open_practice(tmp_path / "hospital") as store:
        yield store


def contents(store):
    return sorted((each.kind, each.id, each.body, each.trials) for each in store.journal.changes())


@pytest.mark.parametrize("seed", range(3))
def test_changes_converge_in_any_order_with_repeats(practice, hospital, seed):
    kept, gone = visit(practice), visit(practice, "Sam")
    session = practice.sessions.begin(kept.id, recording([trial(0)]))
    sent = list(practice.journal.changes())
    practice.sessions.add_trial(session.id, trial(1))
    practice.people.update(replace(practice.people.get(kept.person_id), name="Amina Omar"))
    practice.people.withdraw(gone.person_id)
    news = list(practice.journal.changes(sent[-1].number))
    assert [change.kind for change in news] == ["sessions", "people", "withdrawals"]
    for change in random.Random(seed).sample((sent + news) * 2, 2 * len(sent + news)):
        hospital.journal.apply(change)
    assert contents(hospital) == contents(practice)
    assert not list(hospital.journal.changes(not_by=practice.id))
    assert hospital.visits.on(DAY) == []
    assert (practice.visits.held_here(kept.person_id), hospital.visits.held_here(kept.person_id)) == (
        [kept],
        [],
    )


def test_a_correction_wins_even_after_the_clock_went_back(practice, hospital, monkeypatch):
    person = practice.people.get(visit(practice).person_id)
    hospital.journal.apply(practice.journal.change(person))
    monkeypatch.setattr("time.time_ns", lambda: 0)
    practice.people.update(replace(person, name="Amina Omar"))
    assert hospital.journal.apply(practice.journal.change(person))
    assert hospital.people.get(person.id).name == "Amina Omar"


@pytest.mark.parametrize(
    "spoil", [{"body": b"\x00"}, {"kind": "audit"}, {"id": "other"}, {"home": "other"}, {"trials": (b"x",)}]
)
def test_a_change_that_is_not_what_it_claims_is_refused(practice, hospital, spoil):
    practice.sessions.begin(visit(practice).id, recording())
    *others, session = practice.journal.changes()
    for change in others:
        hospital.journal.apply(change)
    with pytest.raises(UserError, match="not taken in"):
        hospital.journal.apply(replace(session, **spoil))
    assert hospital.sessions.all() == []
