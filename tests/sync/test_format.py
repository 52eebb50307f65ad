"""docs/bundles.md is the format's specification, so it is held to the code."""

import hashlib
import json
from dataclasses import fields
from pathlib import Path

import msgspec

from store.journal import TABLES, Change
from store.records import new_id
from store.sync.bundle import Bundle, Release
from store.sync.keys import Card, Keys, Role
from store.sync.scope import SENT_BY

PAGE = (Path(__file__).parents[2] / "docs" / "bundles.md").read_text("utf-8")


def test_every_field_and_kind_is_documented():
    names = [field.name for kind in (Card, Bundle, Release, Change) for field in fields(kind)]
    names += [TABLES[kind] for kinds in SENT_BY.values() for kind in kinds]
    assert [name for name in names if f"`{name}`" not in PAGE] == []


def test_a_fingerprint_can_be_worked_out_from_the_page():
    card = Keys.generate(new_id(), Role.LAPTOP, "Camión 1", practice=False).card
    compact = json.dumps(json.loads(msgspec.json.encode(card)), separators=(",", ":"), ensure_ascii=False)
    assert (
        int(card.fingerprint.replace(" ", ""))
        == int(hashlib.sha256(compact.encode()).hexdigest(), 16) % 10**24
    )
