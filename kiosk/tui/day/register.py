"""Finding a person, and everything that is held about them."""

from datetime import date

from textual.app import ComposeResult
from textual.widgets import Input

from kiosk.engine import day_queue
from kiosk.engine.triage import headline, shareable
from kiosk.i18n import _
from kiosk.tui.day.consent import ask_consent
from kiosk.tui.day.parts import Column, DayPage, Rows, Steps, born, introduce, long_date
from kiosk.tui.day.person import correct_person
from kiosk.tui.dialogs import Choice, Entry, Notice, YesNo
from kiosk.tui.page import Action, Text
from kiosk.wording import verdict_word
from store.codes import read_code
from store.records import Person, Visit
from store.store import Store
from store.types.messages import UserError
from store.types.result import Verdict


class Find(DayPage[Person]):
    def __init__(self, store: Store, instruction: str, suggestions: list[Person] | None = None) -> None:
        super().__init__()
        self._store, self._instruction, self._suggestions = store, instruction, suggestions or []
        self._rows = Rows[Person](
            Column(_("Name"), 0), Column(_("Born"), 14), Column(_("Class"), 10), Column(_("ID"), 11)
        )
        self._rows.can_focus = False

    def heading(self) -> str:
        return _("Find")

    def instruction(self) -> str:
        return self._instruction

    def help(self) -> str:
        return _(
            "Type any parts of the name, in any order; capitals and accents do not matter. Or type the ID "
            "from a slip. Everyone on this computer is searched, not only today's queue."
        )

    def body(self) -> ComposeResult:
        yield Input()
        yield self._rows

    def on_mount(self) -> None:
        self._search("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self.kiosk.attempt(lambda: self._search(event.value))

    def _search(self, typed: str) -> None:
        people = self._store.people.search(typed) if typed.strip() else self._suggestions
        self._rows.fill([(each, (each.name, born(each), each.group, each.code)) for each in people])
        self.complain(
            _("Nobody matches. Check the spelling, or the ID.") if typed.strip() and not people else ""
        )

    def actions(self) -> list[Action]:
        return [
            Action("enter", _("Choose"), lambda: self._rows.selected and self.dismiss(self._rows.selected)),
            Action("down", "", self._rows.action_cursor_down),
            Action("up", "", self._rows.action_cursor_up),
            self.back(),
        ]


class Details(DayPage[Person]):
    """Answers with the person if they are to be screened now."""

    def __init__(self, store: Store, person: Person, day: date, *, may_screen: bool = True) -> None:
        super().__init__()
        self._store, self._person, self._day, self._may_screen = store, person, day, may_screen
        self._visits = Rows[Visit](Column(_("Visit"), 24), Column(_("Result"), 16), Column(_("Operator"), 0))

    def heading(self) -> str:
        return _("Details")

    def instruction(self) -> str:
        return introduce(self._person)

    def help(self) -> str:
        return _(
            "Choose a visit with the arrows and press V to see its result or print its slip again. Merge "
            "joins two records of one person, and can be undone. Erase is for someone who withdraws: it "
            "removes the person and all their results for good."
        )

    def body(self) -> ComposeResult:
        yield Text(id="about", classes="card lead")
        yield self._visits

    def on_mount(self) -> None:
        self._update()

    def _update(self) -> None:
        store = self._store
        if (person := store.people.find(self._person.id)) is None:
            self.dismiss()
            return
        self._person = person
        self.query_one("#about", Text).show("\n".join(self._about()))
        visits = reversed(store.visits.held_here(person.id))
        self._visits.fill(
            [(visit, (long_date(visit.day), self._result(visit), visit.operator)) for visit in visits]
        )
        self.redraw()

    def _about(self) -> list[str]:
        people, person = self._store.people, self._person
        about = [f"{_('Guardian')}: {'  '.join(filter(None, (person.guardian, person.contact))) or '-'}"]
        if consent := people.consent(person.id):
            given = (consent.screening, consent.training, consent.contact)
            check, improve, contact = (_("Yes") if each else _("No") for each in given)
            about.append(
                _(
                    "Consent to the check: {check}. To improving tests: {improve}. To contact: {contact}.",
                    check=check,
                    improve=improve,
                    contact=contact,
                )
            )
        about += [
            _("Merged with: {person}", person=introduce(each)) for each in people.merged_into(person.id)[:2]
        ]
        about += [
            _("May be the same as: {person}", person=introduce(each))
            for each in people.near_duplicates(person)[:2]
        ]
        return about

    def _verdict(self, visit: Visit) -> Verdict | None:
        """A visit that was cut off can refer, but never pass."""
        verdict = headline(shareable(self._store.results.current(visit.id)))
        return verdict if visit.finished or verdict in day_queue.REFERRALS else None

    def _result(self, visit: Visit) -> str:
        verdict = self._verdict(visit)
        return verdict_word(verdict) if verdict else _("Not finished")

    def actions(self) -> list[Action]:
        def step(key: str, label: str, steps: Steps) -> Action:
            return Action(key, label, lambda: self.kiosk.flow(steps, then=self._update))

        app, store, person, visit = self.kiosk, self._store, self._person, self._visits.selected
        return [
            *([Action("enter", _("Screen now"), lambda: self.dismiss(person))] if self._may_screen else []),
            *([step("v", _("Result and slip"), lambda: self._review(visit))] if visit else []),
            step("e", _("Correct"), lambda: correct_person(app, store, person, self._day)),
            step("c", _("Consent"), lambda: ask_consent(app, store, person)),
            step("m", _("Merge"), self._merge),
            *([step("u", _("Undo merge"), self._unmerge)] if store.people.merged_into(person.id) else []),
            step("x", _("Erase"), self._erase),
            self.back(),
        ]

    async def _review(self, visit: Visit) -> None:
        from kiosk.tui.screening.outcome import review

        if self._verdict(visit) is None:
            raise UserError("That visit was not finished, so it has no result; screen the person again.")
        self._store.audit.log("viewed a result", visit.person_id)
        await review(self.kiosk, self._store, visit)

    async def _merge(self) -> None:
        people, person = self._store.people, self._person
        instruction = _("Find the other record of {name}.", name=person.name)
        other = await self.kiosk.ask(Find(self._store, instruction, people.near_duplicates(person)))
        if other is None:
            return
        both = f"{introduce(person)}\n{introduce(other)}"
        if await self.kiosk.ask(YesNo(_("Merge"), _("Are these the same person?"), text=both)):
            people.merge(other.id, person.id)

    async def _unmerge(self) -> None:
        options = [(introduce(each), each) for each in self._store.people.merged_into(self._person.id)]
        if other := await self.kiosk.ask(
            Choice(_("Undo merge"), _("Who is a different person after all?"), options)
        ):
            self._store.people.unmerge(other.id)

    async def _erase(self) -> None:
        person = self._person

        def confirm(typed: str) -> bool:
            if read_code(typed) != person.code:
                raise UserError("That is not this person's ID; type {code}, or press Esc.", code=person.code)
            return True

        if await self.kiosk.ask(
            Entry(
                _("Erase"),
                _("To erase {name} for good, type their ID: {code}", name=person.name, code=person.code),
                confirm,
                text=_(
                    "This removes their details, recordings and results. It cannot be undone, even from a "
                    "backup."
                ),
                help=self.help(),
            )
        ):
            day_queue.withdraw(self._store, person, self._day)
            await self.kiosk.ask(
                Notice(_("Erase"), _("Erased. Make a new backup on every stick, and sync when you can."))
            )
