"""The lists that leave the kiosk: the day's referrals, and the audit log."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from kiosk.engine.day_queue import Line
from kiosk.i18n import _
from kiosk.wording import finding, verdict_word
from store.files import replacing
from store.store import Store
from store.tables import save_table
from store.types.result import Verdict


def referred(queue: Sequence[Line]) -> list[Line]:
    """The urgent first. A `Line` holds no confidential result, so none can put a person here."""
    return sorted(
        (line for line in queue if line.referrals), key=lambda line: line.verdict is not Verdict.URGENT
    )


def reasons(line: Line) -> str:
    return " ".join(dict.fromkeys(map(finding, line.referrals)))


def save_referrals(store: Store, queue: Sequence[Line], day: date, folder: Path) -> Path:
    """A guardian's details are on it only with their consent to be contacted."""
    rows = []
    for line in referred(queue):
        person, consent = line.person, store.people.consent(line.person.id)
        guardian = (person.guardian, person.contact) if consent and consent.contact else ("", "")
        verdict = verdict_word(line.verdict or Verdict.REFER)
        rows.append(
            (person.code, person.name, person.birth_date, person.group, verdict, reasons(line), *guardian)
        )
    header = (_("ID"), _("Name"), _("Born"), _("Class"), _("Result"), _("Reason"), _("Guardian"), _("Phone"))
    path = folder / f"referrals-{day}-{store.id[:4]}.csv"
    with replacing(path) as draft:  # the stick is pulled out at once
        save_table(draft, header, rows, for_spreadsheet=True)
    store.audit.log("saved the referral list")
    return path


def audit_rows(store: Store, limit: int = -1) -> list[tuple[str, str, str, str]]:
    """Time, operator, action and short ID, newest first."""
    rows = []
    for entry in store.audit.entries(limit):
        person = store.people.find(entry.person_id) if entry.person_id else None
        when = f"{entry.at.astimezone():%Y-%m-%d %H:%M}"
        rows.append((when, entry.operator, entry.action, person.code if person else ""))
    return rows
