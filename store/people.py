"""The register: adding, finding, merging and erasing people, and what they consented to."""

from collections.abc import Iterable
from dataclasses import replace

from rapidfuzz import fuzz, process

from store.audit import Audit
from store.codes import Block, read_code
from store.journal import Journal, R
from store.names import MAX_TEXT_LENGTH, fold, tidy
from store.records import Consent, Person, Visit, Withdrawal
from store.types.messages import UserError

BLOCK_NOTE = "short-ids"
MAX_SEARCH_WORDS = 8
ALIKE_PERCENT = 80  # of two names, for people born on the same day
VERY_ALIKE_PERCENT = 90  # where the birth dates are only close
CLOSE_DAYS = 550  # an estimated age is easily a year out

_FAMILY = """person_id in (
    with recursive family (id) as (
        values (?) union select people.id from people, family where merged_into = family.id)
    select id from family)"""


class People:
    def __init__(self, journal: Journal, audit: Audit) -> None:
        self._journal = journal
        self._db = journal.db
        self._audit = audit

    def add(self, person: Person) -> Person:
        with self._db.atomic():
            block = self._db.note(BLOCK_NOTE, Block) or Block()
            self._db.set_note(BLOCK_NOTE, block.following())
            self._audit.log("registered", person.id)
            return self._journal.save(replace(_tidied(person), code=block.code))

    def update(self, person: Person) -> Person:
        """A corrected birth date also corrects the age at each visit."""
        with self._db.atomic():
            for visit in self.records(Visit, person.id):
                if (age_years := person.age_years(visit.day)) not in (None, visit.age_years):
                    self._journal.save(replace(visit, age_years=age_years or 0.0))
            self._audit.log("corrected details", person.id)
            return self._journal.save(_tidied(person))

    def find(self, person_id: str) -> Person | None:
        """The person that this id now stands for, after any merges."""
        person, passed = self._journal.find(Person, person_id), {person_id}
        while person and person.merged_into and person.merged_into not in passed:
            passed.add(person.merged_into)
            person = self._journal.find(Person, person.merged_into) or person
        return person

    def get(self, person_id: str) -> Person:
        return self.find(person_id) or self._journal.get(Person, person_id)

    def all(self) -> list[Person]:
        return self._journal.select(Person, "merged_into is null")

    def count(self) -> int:
        return int(self._db.rows("select count(*) from people where merged_into is null")[0][0])

    def records(self, kind: type[R], person_id: str) -> list[R]:
        """Those of this person and of everyone merged with them."""
        person = self.find(person_id)
        return self._journal.select(kind, _FAMILY, [person.id if person else person_id])

    def named(self, name: str) -> list[Person]:
        """Everyone registered under just this name, even if since merged."""
        return self._journal.select(Person, "search_name = ?", [fold(name)])

    def with_code(self, typed: str) -> Person | None:
        found = self._journal.select(Person, "code = ?", [read_code(typed)])
        return self.get(found[0].id) if found else None

    def search(self, typed: str, limit: int = 50) -> list[Person]:
        """By short ID, or by parts of the name in any order, without case or accents."""
        if person := self.with_code(typed):
            return [person]
        words = fold(typed).split()[:MAX_SEARCH_WORDS]
        # The index alone answers this. Names that start with what was typed come first.
        rows = self._db.rows(
            f"select rowid from people where {_containing(words, 'and')} "
            "order by instr(search_name, ?) != 1, search_name limit ?",
            [*words, " ".join(words), limit],
        )
        return self._unmerged(self._at_rows(rowid for (rowid,) in rows))

    def near_duplicates(self, person: Person) -> list[Person]:
        """Others who may be the same person. They share a birth date or a word of the name."""
        name, born = fold(person.name), person.birth_date
        words = name.split()
        names = dict(
            self._db.rows(f"select rowid, search_name from people where {_containing(words, 'or')}", words)
        )
        matches = process.extract_iter(
            name, names, scorer=fuzz.token_sort_ratio, score_cutoff=VERY_ALIKE_PERCENT
        )
        candidates = self._at_rows(rowid for _name, _score, rowid in matches)
        candidates += self._journal.select(Person, "birth_date = ?", [born and born.isoformat()])
        found = self._unmerged([other for other in candidates if alike(person, other)])
        return [other for other in found if other.id != person.id]

    def _at_rows(self, rowids: Iterable[object]) -> list[Person]:
        return [person for rowid in rowids for person in self._journal.select(Person, "rowid = ?", [rowid])]

    def _unmerged(self, people: list[Person]) -> list[Person]:
        kept = (self.get(person.id) if person.merged_into else person for person in people)
        return list({person.id: person for person in kept}.values())

    def merge(self, duplicate_id: str, into_id: str) -> None:
        """Nothing is moved or overwritten: the duplicate only points at the other, so it can be undone."""
        duplicate, kept = self.get(duplicate_id), self.get(into_id)
        if duplicate.id == kept.id:
            raise UserError("These are already one person; choose somebody else.")
        with self._db.atomic():
            self._journal.save(replace(duplicate, merged_into=kept.id))
            self._audit.log("merged", duplicate.id)

    def merged_into(self, person_id: str) -> list[Person]:
        return self._journal.select(Person, "merged_into = ?", [person_id])

    def unmerge(self, duplicate_id: str) -> None:
        with self._db.atomic():
            duplicate = self._journal.get(Person, duplicate_id)
            self._journal.save(replace(duplicate, merged_into=None))
            self._db.set_note(f"unmerged {duplicate_id} {duplicate.merged_into}", True)
            self._audit.log("undid a merge", duplicate_id)

    def was_unmerged(self, duplicate_id: str, from_id: str) -> bool:
        return bool(self._db.note(f"unmerged {duplicate_id} {from_id}", bool))

    def withdraw(self, person_id: str) -> None:
        """Erase the person and everyone merged with them, for good."""
        family = {person.id for person in self.records(Person, person_id)}
        with self._db.atomic():
            for each in family:
                self._journal.save(Withdrawal(each))
            self._audit.log("erased on withdrawal", person_id)

    def consent(self, person_id: str) -> Consent | None:
        """The latest answer."""
        return max(self.records(Consent, person_id), key=lambda each: (each.number, each.at), default=None)

    def record_consent(
        self, person_id: str, *, screening: bool, training: bool, contact: bool, witness: str = ""
    ) -> Consent:
        with self._db.atomic():
            latest = self.consent(person_id)
            self._audit.log("recorded consent" if screening else "recorded a refusal", person_id)
            return self._journal.save(
                Consent(
                    person_id=person_id,
                    screening=screening,
                    training=training,
                    contact=contact,
                    witness=tidy(witness),
                    operator=self._audit.operator,
                    number=latest.number + 1 if latest else 0,
                )
            )


def _containing(words: list[str], joined_by: str) -> str:
    return f" {joined_by} ".join(["instr(search_name, ?)"] * len(words)) or "true"


def alike(one: Person, other: Person) -> bool:
    first, second = fold(one.name), fold(other.name)
    if one.birth_date and one.birth_date == other.birth_date and not one.birth_estimated:
        return fuzz.token_set_ratio(first, second) >= ALIKE_PERCENT or one.name == other.name
    same_name = fuzz.token_sort_ratio(first, second) >= VERY_ALIKE_PERCENT
    return same_name and born_close(one, other)


def born_close(one: Person, other: Person) -> bool:
    first, second = one.birth_date, other.birth_date
    return first is None or second is None or abs((first - second).days) <= CLOSE_DAYS


def _tidied(person: Person) -> Person:
    name, group, guardian, contact = texts = [
        tidy(text) for text in (person.name, person.group, person.guardian, person.contact)
    ]
    if not name:
        raise UserError("The name is empty; type it in.")
    if max(map(len, texts)) > MAX_TEXT_LENGTH:
        raise UserError(
            "A name or contact is longer than {count} characters; shorten it.", count=MAX_TEXT_LENGTH
        )
    return replace(person, name=name, group=group, guardian=guardian, contact=contact)
