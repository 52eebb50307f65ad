"""Which records may pass between a laptop and its hospital. Both ends apply the rules."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from store import codec
from store.journal import KINDS, Change
from store.records import Consent, Diagnosis, Draw, Finding, Person, Record, Session, Visit, Withdrawal
from store.store import Store
from store.sync.envelope import damaged
from store.sync.keys import TOKEN, Card, Role
from store.types.messages import UserError

SENT_BY: dict[Role, set[type[Record]]] = {
    Role.LAPTOP: {Person, Consent, Withdrawal, Visit, Session, Finding},
    Role.HOSPITAL: {Person, Consent, Withdrawal, Diagnosis, Draw},
}


def outgoing(store: Store, to: Card, after: int, through: int) -> Iterator[tuple[int, list[Change]]]:
    """What to send for each journal number in the range."""
    if to.role is Role.LAPTOP:
        changes, kinds = (
            store.journal.changes(after, home=to.site_id, not_by=to.site_id),
            SENT_BY[Role.HOSPITAL],
        )
    else:
        changes, kinds = store.journal.changes(after), SENT_BY[Role.LAPTOP]
    for change in takewhile(lambda change: change.number <= through, changes):
        kind = KINDS[change.kind]
        if kind in kinds:
            introduces = to.role is Role.HOSPITAL and kind in (Person, Consent, Visit)
            yield change.number, _if_screened(store, change) if introduces else [change]


def _if_screened(store: Store, change: Change) -> list[Change]:
    """Someone who is only on a class list, or who refused, stays on the laptop until they have a visit."""
    if not store.visits.of(change.person_id):
        return []
    details: list[Record] = [*store.people.records(Person, change.person_id)]
    details += store.people.records(Consent, change.person_id)
    return [*map(store.journal.change, details), change]


def take_in(store: Store, sender: Card, change: Change) -> bool:
    """True if it was news. A site can only speak for the people of the laptop at one end."""
    home = sender.site_id if sender.role is Role.LAPTOP else store.id
    kind = KINDS.get(change.kind)
    if kind is None or not re.match(TOKEN, change.person_id):
        raise damaged()
    try:
        record = codec.decode(change.body, kind)
    except ValueError as error:
        raise damaged() from error
    if isinstance(record, Person) and _repeats_an_undone_merge(store, record, home):
        record = replace(record, merged_into=None)
        change = replace(change, body=codec.encode(record))
        return _checked_in(store, sender, change, record, home) and bool(store.journal.save(record))
    return _checked_in(store, sender, change, record, home)


def _repeats_an_undone_merge(store: Store, person: Person, home: str) -> bool:
    """A laptop may correct someone before it hears that the hospital has undone their merge."""
    target, held = person.merged_into, store.journal.find(Person, person.id)
    if not (target and held) or held.merged_into == target:
        return False
    return store.people.was_unmerged(person.id, target) and store.journal.home(target) != home


def _checked_in(store: Store, sender: Card, change: Change, record: Record, home: str) -> bool:
    kind, homes = type(record), {change.home, *map(store.journal.home, _people_touched(store, record))}
    if kind not in SENT_BY[sender.role] or not homes <= {home, None} or record.person_id != change.person_id:
        raise UserError("It holds records that {site} has no right to send.", site=sender.label)
    if kind is Withdrawal and store.people.find(record.person_id):
        store.people.withdraw(record.person_id)  # with anyone merged with them here
        return True
    return store.journal.apply(change)


def _people_touched(store: Store, record: Record) -> Iterator[str]:
    yield record.person_id
    if isinstance(record, Session | Finding) and (visit := store.visits.find(record.visit_id)):
        yield visit.person_id
    if isinstance(record, Person) and record.merged_into:
        held = store.journal.find(Person, record.id)
        if not (held and held.merged_into == record.merged_into):  # the hospital may merge across laptops
            yield record.merged_into
