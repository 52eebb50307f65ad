"""Records on their way between enrolled laptops and the hospital."""

import errno
from contextlib import suppress
from dataclasses import replace
from itertools import permutations

import pytest

from store import codec
from store.database import StorageError
from store.folders import DATABASE_NAME
from store.ledger import LEDGER_NAME
from store.records import Person, Withdrawal
from store.store import Store
from store.sync import outbox, releases
from store.sync.bundle import Release
from store.sync.envelope import LARGEST_BUNDLE_BYTES
from store.sync.tally import Counts
from store.types.messages import UserError
from tests.store import making
from tests.sync.computers import BORN, TODAY, Computer, lift, programme, put, reasons


def snapshot(computer):
    computer.store.db.copy_to(copy := computer.home / "older.db")

    def restore():
        computer.store.close()
        copy.replace(computer.store.folder / DATABASE_NAME)
        computer.use(Store(computer.store.folder, computer.store.db.key))

    return restore


def test_a_session_arrives_whole_and_is_then_receipted(sites):
    hospital, van, _other = sites
    van.screen()
    one = Counts(visits=1, sessions=1, bundles=1)
    assert (first := van.sync()).sent == one and first.unreceipted == one
    assert van.sync().sent == Counts()
    assert hospital.sync().received == one
    assert hospital.records() == van.records()
    assert (last := van.sync()).receipted == one and last.unreceipted == last.sent == Counts()
    assert not list(van.drop_folder.rglob("*.age"))


@pytest.mark.parametrize("fault", ["bundle lost", "bundle cut short", "bundle altered", "receipt lost"])
def test_what_has_no_receipt_is_sent_again(sites, fault):
    hospital, van, _other = sites
    van.screen()
    van.sync()
    (path,) = hospital.tray.iterdir()
    whole = path.read_bytes()
    if fault == "bundle lost":
        path.unlink()
    elif fault != "receipt lost":
        path.write_bytes(whole[:-1] + (bytes([whole[-1] ^ 1]) if fault == "bundle altered" else b""))
    first = hospital.sync()
    assert ("damaged" in reasons(first)) == (fault in ("bundle cut short", "bundle altered"))
    lift(van)
    assert van.sync().sent.sessions == 1
    assert first.received.sessions + hospital.sync().received.sessions == 1
    assert van.sync().unreceipted == Counts() and hospital.records() == van.records()


def test_every_order_gives_the_same_records(tmp_path):
    hospital, van = programme(tmp_path, 1)
    kept, twin, leaver = (van.screen(name) for name in ("Amina Yusuf", "Amina Yusif", "Ben Okoro"))
    steps = [
        lambda: None,
        lambda: van.store.people.update(replace(kept, name="Amina Yusuf Ali")),
        lambda: (van.store.people.merge(twin.id, kept.id), van.store.people.withdraw(leaver.id)),
    ]
    bundles = {}
    for step in steps:
        step()
        van.sync()
        bundles = {path.name: path.read_bytes() for path in hospital.tray.iterdir()}
    lift(hospital)
    assert len(bundles) == 3
    for number, order in enumerate(permutations(bundles)):
        (folder := tmp_path / f"copy-{number}").mkdir()
        hospital.store.db.copy_to(folder / DATABASE_NAME)
        copy = Computer(folder, hospital.drop, Store(folder, hospital.store.db.key))
        for name in (*order, *order):
            put(copy, {name: bundles[name]})
            assert not copy.sync().set_aside
        assert copy.names() == ["Amina Yusuf Ali"] and len(copy.store.visits.of(kept.id)) == 2
        assert copy.records() == van.records()


def test_a_withdrawal_at_the_hospital_reaches_the_laptop(sites):
    hospital, van, _other = sites
    person = van.screen()
    van.sync(), hospital.sync()
    hospital.store.people.withdraw(person.id)
    hospital.sync()
    assert van.sync().received.withdrawals == 1 and van.names() == []


def test_a_withdrawal_erases_the_same_person_on_another_laptop(sites):
    hospital, van, other = sites
    first, second = van.screen(), other.screen()
    van.sync(), other.sync(), hospital.sync()
    hospital.store.people.merge(second.id, first.id)
    hospital.sync(), other.sync()
    other.store.people.update(replace(other.store.people.get(second.id), group="3B"))
    other.sync()
    assert not hospital.sync().set_aside
    van.store.people.withdraw(first.id)
    van.sync(), hospital.sync(), other.sync()
    assert hospital.store.sessions.all() == other.store.sessions.all() == []


def test_a_correction_that_crosses_the_undoing_of_a_merge_holds_nothing_up(sites):
    hospital, van, other = sites
    child, namesake = van.screen(), other.screen()
    van.sync(), other.sync(), hospital.sync()
    hospital.store.people.merge(child.id, namesake.id)
    hospital.sync(), van.sync()
    hospital.store.people.unmerge(child.id)
    for name in ("Amina Yusuf Ali", "Amina Ali"):  # twice, so that its revision is the higher
        van.store.people.update(replace(van.store.people.get(child.id), name=name))
    van.screen("Next Child")
    van.sync()
    assert hospital.sync().set_aside == []
    van.sync()
    assert hospital.names() == ["Amina Ali", "Amina Yusuf", "Next Child"]
    assert van.records() == hospital.records(home=van)


def test_someone_who_was_never_screened_stays_on_the_laptop(sites):
    hospital, van, _other = sites
    person = van.store.people.add(Person("Only Listed", BORN))
    van.store.people.record_consent(person.id, screening=True, training=True, contact=False)
    van.store.bookings.expect([person], TODAY)
    assert van.sync().sent == Counts()
    van.store.visits.begin(person.id, TODAY)
    van.sync(), hospital.sync()
    assert hospital.records() == van.records() and hospital.store.people.consent(person.id).training


def test_a_laptop_receives_only_its_own_people(sites):
    hospital, van, other = sites
    people = [van.screen("Amina Yusuf"), other.screen("Ben Okoro"), hospital.screen("Own Patient")]
    van.sync(), other.sync(), hospital.sync()
    for person in people:
        hospital.diagnose(person)
    hospital.sync()
    for laptop, person in zip((van, other), people, strict=False):
        assert laptop.sync().received.diagnoses == 1
        assert {change.person_id for change in laptop.store.journal.changes()} == {person.id}


def trespasses(hospital, van, other):
    """Changes by `van` that only another computer may make."""
    own, theirs = van.screen("Own Person"), other.screen("Their Person")
    van.sync(), other.sync(), hospital.sync()
    their_visit = other.store.visits.of(theirs.id)[0]
    finding = replace(
        van.store.results.history(van.store.visits.of(own.id)[0].id)[0], visit_id=their_visit.id
    )
    model = van.store.journal.change(own)

    def change(kind, record):
        about = {"kind": kind, "id": record.id, "person_id": record.person_id}
        return replace(model, **about, revision=2**61, body=codec.encode(record))

    return {
        "correction": change("people", replace(theirs, name="Changed")),
        "withdrawal": change("withdrawals", Withdrawal(theirs.id)),
        "merge": change("people", replace(own, merged_into=theirs.id)),
        "result": change("findings", finding),
        "diagnosis": van.store.journal.change(van.diagnose(own)),
        "new person": replace(change("people", Person("Planted")), home=other.store.id),
    }


@pytest.mark.parametrize("what", ["correction", "withdrawal", "merge", "result", "diagnosis", "new person"])
def test_a_laptop_speaks_only_for_its_own_people(sites, what):
    hospital, van, _other = sites
    change = trespasses(*sites)[what]
    before = hospital.records()
    van.forge(hospital, van.store.journal.change(van.screen("Fine By Itself")), change)
    assert "no right to send" in reasons(hospital.sync())
    assert hospital.records() == before


def test_a_laptop_cannot_send_a_model(sites):
    hospital, van, _other = sites
    van.forge(hospital, release=Release("m", "amblyopia", 1, b"model"))
    assert "no right to send" in reasons(hospital.sync()) and not releases.to_install(hospital.store, ())


def test_only_the_newest_model_is_installed_in_whatever_order_they_come(sites, tmp_path):
    hospital, van, _other = sites
    releases.publish(hospital.site, "old", "amblyopia", b"1")
    hospital.sync()
    old = lift(van)
    releases.publish(hospital.site, "new", "amblyopia", b"2")
    hospital.sync(), van.sync()
    put(van, old)
    newcomer = Computer(tmp_path / "van-3", van.drop).join(hospital)
    hospital.sync(), van.sync(), newcomer.sync()
    for laptop in (van, newcomer):
        assert [each.model for each in releases.to_install(laptop.store, ())] == [b"2"]


def test_foreign_and_oversized_files_are_set_aside_with_the_reason(sites, tmp_path):
    hospital, van, _other = sites
    elsewhere, stranger = programme(tmp_path / "elsewhere", 1)
    stranger.forge(hospital)
    stranger.forge(elsewhere)
    put(hospital, lift(elsewhere))
    with (hospital.tray / "huge.age").open("wb") as file:
        file.truncate(LARGEST_BUNDLE_BYTES + 1)
    van.screen()
    van.sync()
    tally = hospital.sync()
    assert tally.received.sessions == 1 and len(tally.set_aside) == 3
    noted = " ".join(path.read_text("utf-8") for path in hospital.drop_folder.glob("set-aside/*.txt"))
    for reason in ("not enrolled here", "locked for another computer", "larger than 32 MB"):
        assert reason in reasons(tally) and reason in noted
    assert not hospital.sync().set_aside


def test_a_full_disk_stops_the_sync_and_condemns_no_bundle(sites):
    hospital, van, _other = sites
    van.screen(recording=making.recording([making.trial(number, 20) for number in range(10)]))
    van.sync()
    hospital.store.db.rows("pragma max_page_count = 1")
    with pytest.raises(StorageError, match="disk is full"):
        hospital.sync()
    hospital.store.db.rows("pragma max_page_count = 1000000")
    assert hospital.records() == {} and hospital.sync().received.sessions == 1


def test_a_stick_too_small_for_everything_carries_it_in_several_trips(sites, monkeypatch):
    def fsync_on_a_small_stick(descriptor):
        if sum(path.stat().st_size for path in van.drop_folder.glob("to-*/*")) > 12_000:
            raise OSError(errno.ENOSPC, "No space left on device")

    hospital, van, _other = sites
    monkeypatch.setattr(outbox, "BUNDLE_BYTES", 3000)
    monkeypatch.setattr("os.fsync", fsync_on_a_small_stick)
    for number in range(6):
        van.screen(f"Child {number}")
    with pytest.raises(UserError, match=r"stick \(No space left"):
        van.sync()
    for _trip in range(5):
        hospital.sync()
        with suppress(UserError):
            van.sync()
    assert hospital.records() == van.records()


def test_much_is_sent_in_several_bundles(sites, monkeypatch):
    hospital, van, _other = sites
    monkeypatch.setattr(outbox, "BUNDLE_BYTES", 3000)
    for number in range(6):
        van.screen(f"Child {number}")
    assert van.sync().sent.bundles > 2
    next(hospital.tray.iterdir()).unlink()
    hospital.sync()
    assert van.sync().sent.bundles == 1
    hospital.sync()
    assert hospital.records() == van.records()


@pytest.mark.parametrize("restored", [0, 1], ids=["hospital", "laptop"])
def test_a_side_restored_from_an_older_backup_is_sent_what_it_lost(sites, restored):
    hospital, van, _other = sites
    first = van.screen("First")
    van.sync(), hospital.sync(), van.sync()
    restore = snapshot(sites[restored])
    if restored:
        hospital.diagnose(first)
    else:
        van.screen("Second")
    for _round in range(2):
        van.sync(), hospital.sync()
    van.sync()
    restore()
    van.screen("Third")
    for _round in range(3):
        van.sync(), hospital.sync()
    assert hospital.records() == van.records() and van.sync().unreceipted == Counts()


def test_a_laptop_restored_from_before_a_withdrawal_learns_of_it_from_the_hospital(sites):
    hospital, van, _other = sites
    leaver = van.screen("Leaver")
    van.sync(), hospital.sync(), van.sync()
    restore = snapshot(van)
    van.store.people.withdraw(leaver.id)
    van.sync(), hospital.sync(), van.sync(), hospital.sync()
    (van.store.folder / LEDGER_NAME).unlink()  # it went with the lost laptop
    restore()
    assert van.names() == ["Leaver"]
    van.screen("Newcomer")
    for _round in range(3):
        van.sync(), hospital.sync()
    assert van.names() == hospital.names() == ["Newcomer"]


def test_the_drop_holds_no_name_or_birth_date(sites):
    hospital, van, _other = sites
    person = van.screen("Zebedee Quartermaine")
    van.sync()
    seen = b"".join(path.name.encode() + path.read_bytes() for path in van.drop_folder.rglob("*.*"))
    hospital.sync()
    hospital.store.people.update(replace(person, group="3B"))
    hospital.sync()
    seen += b"".join(lift(van).values())
    body = van.store.journal.change(person).body
    for secret in ("Zebedee", "Quartermaine", "Halima", BORN.isoformat(), person.code, person.id):
        assert secret.encode() in body and secret.encode() not in seen
