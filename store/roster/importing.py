"""Stores the people of a class list. Importing a list twice adds nobody."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from store.people import born_close
from store.records import Person
from store.store import Store


@dataclass(frozen=True)
class Imported:
    people: list[Person]  # as stored, one for each row
    new: list[Person]


def import_people(store: Store, listed: Sequence[Person]) -> Imported:
    people, new, taken = [], [], set()
    with store.atomic():
        for person in listed:
            same = [each for each in store.people.named(person.name) if _same(person, each)]
            # Two rows may be two children of one name and age, but not of one name, birthday and class.
            known = next((each for each in same if each.id not in taken), None) or next(
                (each for each in same if _has_birthday(person) and each.group == person.group), None
            )
            if known is None:
                new.append(known := store.people.add(person))
            elif person.group not in ("", known.group):
                known = store.people.update(replace(known, group=person.group))  # a year on
            taken.add(known.id)
            people.append(store.people.get(known.id) if known.merged_into else known)
        store.audit.log(f"imported a list of {len(listed)}")
    return Imported(people, new)


def _has_birthday(person: Person) -> bool:
    return person.birth_date is not None and not person.birth_estimated


def _same(listed: Person, stored: Person) -> bool:
    if _has_birthday(listed):
        return listed.birth_date == stored.birth_date
    return listed.group == stored.group and born_close(listed, stored)
