"""Who may exchange with whom: enrolling, revoking and replacing keys."""

from dataclasses import replace

import pytest

from store.sync.exchange import NotEnrolledError
from store.types.messages import UserError
from tests.store import making
from tests.sync.computers import Computer, lift, programme, reasons


def test_bundles_wait_for_a_laptop_that_is_not_enrolled_yet(sites, tmp_path):
    hospital = sites[0]
    van = Computer(tmp_path / "late", hospital.drop)
    van.enrol(hospital, "Late van")
    van.screen()
    van.sync()
    tally = hospital.sync()
    assert (tally.to_enrol, tally.set_aside, hospital.names()) == ({"Late van"}, [], [])
    hospital.enrol(van)
    assert hospital.sync().received.sessions == 1


def test_a_wrong_fingerprint_enrols_nothing(sites, tmp_path):
    hospital, other, _van = sites
    van = Computer(tmp_path / "new", hospital.drop)
    elsewhere, _stranger = programme(tmp_path / "elsewhere", 1)
    for wrong in (elsewhere, other):
        with pytest.raises(UserError, match="Nothing in the drop matches"):
            van.enrol(wrong, "Van")
    assert van.site.role is None


def test_a_revoked_laptop_is_cut_off_until_it_has_new_keys(sites):
    hospital, van, _other = sites
    person = van.screen("Before")
    van.sync(), hospital.sync(), van.sync()
    hospital.site.revoke(hospital.site.peer_called("van-1"))
    hospital.diagnose(person)
    van.screen("After")
    van.sync()
    assert "van-1, which was revoked" in reasons(hospital.sync())
    assert hospital.names() == ["Before"] and not lift(van)
    with pytest.raises(UserError, match="revoked or replaced"):
        hospital.enrol(van)
    stolen_keys = van.site.keys
    van.enrol(hospital, "Replacement")
    hospital.enrol(van)
    van.sync(), hospital.sync()
    assert van.sync().received.diagnoses == 1 and hospital.names() == ["After", "Before"]
    van.store.db.set_note("sync-keys", stolen_keys)
    van.screen("Forged")
    van.sync()
    assert "does not bear the signature" in reasons(hospital.sync())


def test_after_the_hospitals_keys_are_replaced_laptops_send_again(sites, tmp_path):
    hospital, van, _other = sites
    van.screen("Receipted")
    van.sync(), hospital.sync(), van.sync()
    van.screen("On the way")
    van.sync()
    backup = hospital.site.make_hospital("Eye clinic", tmp_path, making.PASSPHRASE)
    assert "replaced keys" in reasons(hospital.sync())
    with pytest.raises(NotEnrolledError, match="Eye clinic has new keys"):
        van.sync()
    assert not lift(hospital)
    van.enrol(hospital)
    assert van.sync().sent.sessions == 2
    assert hospital.sync().received.sessions == 1 and hospital.records() == van.records()

    # The hospital's computer is then lost, and only that backup of its keys is left.
    van.sync()
    fresh = Computer(tmp_path / "fresh", van.drop)
    fresh.site.restore_hospital(backup, making.PASSPHRASE)
    fresh.enrol(van)
    van.screen("Later")
    for _round in range(2):
        van.sync(), fresh.sync()
    assert fresh.records() == van.records()


def test_keys_are_not_replaced_without_their_backup(sites, tmp_path):
    hospital = sites[0]
    before = hospital.card
    with pytest.raises(UserError, match="too easy"):
        hospital.site.make_hospital("Eye clinic", tmp_path, "short")
    assert hospital.card == before


def test_practice_and_real_programmes_do_not_mix(sites, tmp_path):
    hospital, van, _other = sites
    rehearsing = Computer(tmp_path / "rehearsing", van.drop, practice=True)
    with pytest.raises(UserError, match="cannot be mixed"):
        rehearsing.enrol(hospital, "Van")
    rehearsing.screen()
    van.forge(hospital, *(replace(each, home=van.store.id) for each in rehearsing.store.journal.changes()))
    assert "simulated session" in reasons(hospital.sync()) and hospital.records() == {}
