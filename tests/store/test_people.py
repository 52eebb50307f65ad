from dataclasses import replace
from datetime import date
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from store.codes import ALPHABET, BLOCK_SIZE, Block, read_code
from store.records import Person
from store.store import open_practice
from store.types.messages import UserError
from tests.store.making import DAY, recording, trial, visit

NAMES = ["José Núñez", "Ana José", "李明", "आरव शर्मा", "مُحَمَّد علي", "Sam O'Neil", "[red]x", "100%_'; drop"]


@given(st.text(ALPHABET, min_size=5, max_size=5), st.integers(0, BLOCK_SIZE - 1))
def test_the_check_digit_catches_every_wrong_character_and_every_swap(prefix, serial):
    code = Block(prefix, serial).code
    plain = code.replace("-", "")
    assert read_code(plain.lower().replace("0", "o")) == code
    wrong = {plain[:at] + other + plain[at + 1 :] for at in range(9) for other in ALPHABET}
    wrong |= {
        plain[:a] + plain[b] + plain[a + 1 : b] + plain[a] + plain[b + 1 :]
        for a, b in combinations(range(9), 2)
    }
    assert not any(map(read_code, wrong - {plain}))


def test_ids_differ_between_laptops_and_past_the_end_of_a_block(practice, tmp_path):
    with open_practice(tmp_path / "other") as other:
        codes = {store.people.add(Person("Sam")).code for store in (practice, other) for _ in range(20)}
    assert len(codes) == 40
    assert Block("ABCDE", BLOCK_SIZE - 1).following().prefix != "ABCDE"


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("JOSE", ["José Núñez", "Ana José"]),
        ("nun jo", ["José Núñez"]),
        ("明", ["李明"]),
        ("शर्मा", ["आरव शर्मा"]),
        ("محمد", ["مُحَمَّد علي"]),
        ("oneil", ["Sam O'Neil"]),
        ("[red]", ["[red]x"]),
        ("100%", ["100%_'; drop"]),
        ("zz", []),
    ],
)
def test_search_by_parts_of_a_name_in_any_script(practice, typed, found):
    for name in NAMES:
        practice.people.add(Person(name))
    assert [person.name for person in practice.people.search(typed)] == found


@pytest.mark.parametrize(
    ("name", "born", "warned"),
    [
        ("Yusuf, Amina", date(2019, 5, 4), True),
        ("Aminah Yussuf", date(2019, 5, 4), True),
        ("Amina Halima Yusuf", date(2019, 5, 4), True),
        ("Amina Yusuf", date(2019, 4, 5), True),
        ("Amina Yusef", None, True),
        ("Amina Yusuf", date(2012, 5, 4), False),
        ("Omar Yusuf", date(2019, 5, 4), False),
    ],
)
def test_near_duplicates(practice, name, born, warned):
    first = practice.people.add(Person("Amina Yusuf", date(2019, 5, 4)))
    assert practice.people.near_duplicates(Person(name, born)) == [first] * warned


def test_merges_gather_visits_and_can_be_undone_in_any_order(practice):
    people = practice.people
    first, second, third = (people.get(visit(practice, name).person_id) for name in ("Ann", "Anne", "Annie"))
    people.merge(first.id, second.id)
    people.merge(second.id, third.id)
    assert people.search("ann") == people.search(first.code) == [third]
    assert len(practice.visits.of(first.id)) == 3
    with pytest.raises(UserError, match="already one"):
        people.merge(third.id, first.id)
    people.unmerge(first.id)
    assert [len(practice.visits.of(each.id)) for each in (first, third)] == [1, 2]
    assert people.get(first.id) == first


def test_a_corrected_birth_date_corrects_the_age_at_visits(practice):
    seen = visit(practice)
    practice.people.update(replace(practice.people.get(seen.person_id), birth_date=DAY.replace(year=2015)))
    assert int(practice.visits.get(seen.id).age_years) == 10


def test_withdrawal_leaves_nothing_of_the_person_or_their_duplicate(practice):
    gone, twin, kept = (visit(practice, name) for name in ("Amina Yusuf", "Aminah Yusuf", "Sam"))
    for each in (gone, twin, kept):
        practice.sessions.begin(each.id, recording([trial()]))
    practice.people.merge(twin.person_id, gone.person_id)
    practice.db.rows("create table added_later (person_id, words)")
    practice.db.rows("insert into added_later values (?, 'Yusuf')", [gone.person_id])
    practice.people.withdraw(gone.person_id)
    tables = [name for (name,) in practice.db.rows("select name from sqlite_schema where type = 'table'")]
    everything = repr([practice.db.rows(f"select * from {table}") for table in tables])
    assert "Sam" in everything and "usuf" not in everything
    assert practice.db.rows("select count(*) from trials") == [(1,)]
    with pytest.raises(UserError, match="withdrawn"):
        practice.people.record_consent(gone.person_id, screening=True, training=True, contact=True)


def test_control_characters_never_reach_a_name(practice):
    assert practice.people.add(Person(" Sam\x1b\n Lee\u202e")).name == "Sam Lee"
    for name in ("\t", "x" * 201):
        with pytest.raises(UserError):
            practice.people.add(Person(name))
