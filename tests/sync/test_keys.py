import re
import subprocess
from dataclasses import replace

import msgspec
import pyrage
import pytest

from store.records import new_id
from store.sync.envelope import seal, unseal
from store.sync.keys import Keys, Role, lock_keys, unlock_keys
from store.types.messages import UserError
from tests.conftest import program

LAPTOP = Keys.generate(new_id(), Role.LAPTOP, "Van 1", practice=False)
HOSPITAL = Keys.generate(new_id(), Role.HOSPITAL, "Eye clinic", practice=False)


def opened(bundle, recipient=HOSPITAL):
    return unseal(bundle, recipient, lambda site_id: LAPTOP.card)[1]


def plain(bundle):
    return pyrage.decrypt(bundle, [pyrage.x25519.Identity.from_str(HOSPITAL.identity)])


def encrypted(text, to=HOSPITAL):
    return pyrage.encrypt(text, [pyrage.x25519.Recipient.from_str(to.card.recipient)])


def test_a_fingerprint_may_be_typed_in_any_grouping_or_script():
    card = LAPTOP.card
    devanagari = card.fingerprint.translate(str.maketrans("0123456789 ", "०१२३४५६७८९-"))
    assert card.has_fingerprint(card.fingerprint.replace(" ", "")) and card.has_fingerprint(devanagari)
    assert not card.has_fingerprint(card.fingerprint[:-1]) and not card.has_fingerprint("")


@pytest.mark.parametrize("field", ["site_id", "role", "label", "recipient", "verify_key"])
def test_a_fingerprint_covers_the_whole_card(field):
    changed = replace(LAPTOP.card, **{field: getattr(HOSPITAL.card, field)})
    assert changed.fingerprint != LAPTOP.card.fingerprint


def test_secrets_are_not_printed():
    assert LAPTOP.identity not in repr(LAPTOP)


def test_a_key_backup_needs_its_passphrase():
    backup = lock_keys(HOSPITAL, "a long enough passphrase")
    assert unlock_keys(backup, "a long enough passphrase") == HOSPITAL
    assert HOSPITAL.identity.encode() not in backup
    with pytest.raises(UserError, match="passphrase is wrong"):
        unlock_keys(backup, "another passphrase")
    with pytest.raises(UserError, match="not a whole key backup"):
        unlock_keys(backup[:40], "a long enough passphrase")
    with pytest.raises(UserError, match="too slow"):
        unlock_keys(re.sub(rb" \d\d\n", b" 40\n", backup, count=1), "a long enough passphrase")
    with pytest.raises(UserError, match="too easy to guess"):
        lock_keys(HOSPITAL, "short")


def test_debians_age_decrypts_a_bundle(tmp_path):
    (tmp_path / "identity").write_text(HOSPITAL.identity, encoding="utf-8")
    bundle = seal(msgspec.msgpack.encode({"serial": 1}), LAPTOP, HOSPITAL.card)
    text = subprocess.check_output([program("age"), "--decrypt", "-i", tmp_path / "identity"], input=bundle)
    version, sender, recipient, rest = text.split(b"\n", 3)
    assert version == b"fieldgaze-bundle 1"
    assert (sender.decode(), recipient.decode()) == (f"from {LAPTOP.site_id}", f"to {HOSPITAL.site_id}")
    assert msgspec.msgpack.decode(rest[:-64]) == {"serial": 1}
    LAPTOP.signer.public_key().verify(rest[-64:], text[:-64])


def test_a_body_changed_by_someone_who_knows_the_public_key_is_refused():
    bundle = seal(b"refer", LAPTOP, HOSPITAL.card)
    assert opened(bundle) == b"refer"
    with pytest.raises(UserError, match="signature of Van 1"):
        opened(encrypted(plain(bundle).replace(b"refer", b"pass ")))


def test_a_recipient_cannot_pass_a_bundle_on():
    other = Keys.generate(new_id(), Role.HOSPITAL, "Other", practice=False)
    bundle = seal(b"body", LAPTOP, HOSPITAL.card)
    for passed_on in (bundle, encrypted(plain(bundle), to=other)):
        with pytest.raises(UserError, match="another computer"):
            opened(passed_on, other)


def test_a_later_version_is_named():
    with pytest.raises(UserError, match="another version"):
        opened(encrypted(b"fieldgaze-bundle 2\nanything"))
