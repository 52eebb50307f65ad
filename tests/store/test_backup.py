import shutil

import pytest

from store.backup import back_up, find_backups, is_backed_up, restore
from store.records import Person
from store.store import set_up, unlock
from store.types.messages import UserError
from tests.store.making import PASSPHRASE, RECOVERY_KEY, bytes_under, recording, trial, visit


@pytest.fixture
def stick(tmp_path):
    (tmp_path / "stick").mkdir()
    return tmp_path / "stick"


def names(home):
    with unlock(home, PASSPHRASE) as store:
        return sorted(person.name for person in store.people.all())


def test_a_new_laptop_gets_everything_and_gives_out_other_ids(real, stick, tmp_path):
    session = real.sessions.begin(visit(real).id, recording([trial()]))
    assert not is_backed_up(real)
    back_up(real, stick)
    assert is_backed_up(real) and b"amina" not in bytes_under(stick).lower()
    (found,) = find_backups(stick)
    restore(tmp_path / "new", found.folder, RECOVERY_KEY)
    with unlock(tmp_path / "new", PASSPHRASE) as new:
        assert len(new.sessions.recording(session.id).trials) == 1
        assert new.people.add(Person("Sam")).code != real.people.add(Person("Lee")).code
        assert back_up(new, stick) != found.folder


@pytest.mark.parametrize("damaged", [False, True])
def test_an_older_backup_does_not_bring_back_someone_who_withdrew(real, home, stick, damaged):
    gone = visit(real, "Amina")
    visit(real, "Sam")
    folder = back_up(real, stick)
    real.people.withdraw(gone.person_id)
    visit(real, "Newer")
    real.close()
    if damaged:
        real.db.path.write_bytes(b"x" * 8192)
    aside = restore(home, folder, PASSPHRASE)
    assert names(home) == (["Sam"] if damaged else ["Newer", "Sam"])
    assert (aside is not None) == damaged


def test_a_withdrawal_by_someone_too_new_for_the_backup_is_still_sent(real, home, stick):
    folder = back_up(real, stick)
    gone = visit(real)
    real.people.withdraw(gone.person_id)
    real.close()
    real.db.path.unlink()
    restore(home, folder, PASSPHRASE)
    with unlock(home, PASSPHRASE) as store:
        assert [(each.kind, each.id) for each in store.journal.changes()] == [("withdrawals", gone.person_id)]


def test_copying_a_backup_over_the_data_by_hand_brings_nobody_back(real, home, stick):
    gone = visit(real)
    folder = back_up(real, stick)
    real.people.withdraw(gone.person_id)
    real.close()
    shutil.copytree(folder, real.folder, dirs_exist_ok=True)
    assert names(home) == []


def test_another_laptops_records_are_set_aside_whole(real, stick, tmp_path):
    visit(real, "Amina")
    other = tmp_path / "other"
    with set_up(other, "Lee", PASSPHRASE, RECOVERY_KEY) as store:
        visit(store, "Sam")
    aside = restore(other, back_up(real, stick), PASSPHRASE)
    assert (names(other), names(aside.parent)) == (["Amina"], ["Sam"])


def test_a_damaged_backup_or_wrong_passphrase_changes_nothing(real, home, stick):
    folder = back_up(real, stick)
    real.close()
    before = bytes_under(home)
    with pytest.raises(UserError, match="not right"):
        restore(home, folder, "not the passphrase")
    held = bytearray((folder / "records.db").read_bytes())
    held[len(held) // 2] ^= 1
    (folder / "records.db").write_bytes(held)
    with pytest.raises(UserError, match="backup is damaged"):
        restore(home, folder, PASSPHRASE)
    assert bytes_under(home) == before


def test_damaged_records_never_replace_a_good_backup(real, home, stick):
    real.sessions.begin(visit(real).id, recording([trial(0, 60.0)]))
    good = (back_up(real, stick) / "records.db").read_bytes()
    real.close()
    held = bytearray(real.db.path.read_bytes())
    held[-100] ^= 1
    real.db.path.write_bytes(held)
    with unlock(home, PASSPHRASE) as store, pytest.raises(UserError, match="damaged"):
        back_up(store, stick)
    assert (find_backups(stick)[0].folder / "records.db").read_bytes() == good


def test_a_missing_stick_or_the_data_folder_is_no_place_for_a_backup(real, home, tmp_path):
    for place in (tmp_path / "unplugged", home):
        with pytest.raises(UserError, match="no stick"):
            back_up(real, place)


def test_the_commands_move_a_class_to_a_new_laptop(real, kiosk, stick, tmp_path, monkeypatch):
    (tmp_path / "class.csv").write_text("Name,Age\nAmina,7\n", encoding="utf-8")
    assert kiosk("roster", "import", tmp_path / "class.csv", input=PASSPHRASE).returncode == 0
    assert kiosk("backup", stick, input=PASSPHRASE).returncode == 0
    monkeypatch.setenv("KIOSK_HOME", str(tmp_path / "new"))
    assert kiosk("restore", stick, input=PASSPHRASE).stdout == "The backup is restored.\n"
    assert f"Grace Achieng,registered,{real.people.all()[0].code}" in kiosk("audit", input=PASSPHRASE).stdout
