"""All that is known of one screened person, across visits and merges. Each part is read when first needed."""

from collections.abc import Iterator
from functools import cached_property

from store.records import Consent, Diagnosis, Draw, Finding, Person, Session, Visit
from store.store import Store


class Case:
    def __init__(self, store: Store, person: Person) -> None:
        self.store = store
        self.person = person

    @cached_property
    def visits(self) -> list[Visit]:
        """Oldest first."""
        return self.store.visits.of(self.person.id)

    @cached_property
    def findings(self) -> list[tuple[Visit, Finding]]:
        """The latest result of each test at each visit."""
        return [(visit, finding) for visit in self.visits for finding in self.store.results.latest(visit.id)]

    @cached_property
    def sessions(self) -> list[tuple[Visit, Session]]:
        return [(visit, session) for visit in self.visits for session in self.store.sessions.of(visit.id)]

    @cached_property
    def diagnoses(self) -> dict[str, Diagnosis]:
        return self.store.diagnoses.of(self.person.id)

    @cached_property
    def draws(self) -> dict[str, Draw]:
        return {draw.battery: draw for draw in self.store.people.records(Draw, self.person.id)}

    @cached_property
    def _consent(self) -> Consent | None:
        return self.store.people.consent(self.person.id)

    @property
    def registered_here(self) -> bool:
        return self.store.journal.home(self.person.id) == self.store.id

    @property
    def may_train(self) -> bool:
        return self._consent is not None and self._consent.training

    @property
    def may_contact(self) -> bool:
        return self._consent is not None and self._consent.contact


def screened(store: Store) -> Iterator[Case]:
    """Everyone with a visit, once. A visit whose person is still on the way is left out."""
    seen = set()
    for (person_id,) in store.db.rows("select distinct person_id from visits"):
        if (person := store.people.find(person_id)) and person.id not in seen:
            seen.add(person.id)
            yield Case(store, person)
