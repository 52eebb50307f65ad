"""One sync as its user sees it: the exchange, any model that came with it, and the summing up."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from datetime import date

from kiosk.engine.hospital.models import Arrivals, install_arrivals
from kiosk.i18n import _
from kiosk.settings import Settings
from store.store import Store
from store.sync.drop import Drop, open_drop
from store.sync.exchange import exchange
from store.sync.site import Site
from store.sync.tally import Progress, Tally


@dataclass(frozen=True)
class Synced:
    tally: Tally
    arrivals: Arrivals

    def table(self) -> list[list[str]]:
        """With its header."""
        columns = (self.tally.sent, self.tally.received, self.tally.unreceipted)
        rows = {
            _("Visits"): [counts.visits for counts in columns],
            _("Sessions"): [counts.sessions for counts in columns],
            _("Diagnoses"): [counts.diagnoses for counts in columns],
            _("Withdrawals"): [counts.withdrawals for counts in columns],
            _("Models"): [counts.models for counts in columns],
        }
        header = ["", _("Sent"), _("Received"), _("No receipt yet")]
        return [header, *([label, *map(str, counts)] for label, counts in rows.items())]

    def notes(self) -> list[str]:
        notes = [_("A model was refused: {cause}", cause=_(cause)) for cause in self.arrivals.refused]
        notes += [_("{site} is waiting to be enrolled.", site=site) for site in sorted(self.tally.to_enrol)]
        if self.arrivals.installed:
            notes.append(
                _(
                    "A new model is in use. Waiting sessions graded: {graded}. Newly referred: {referred}.",
                    graded=self.arrivals.graded,
                    referred=self.arrivals.referred,
                )
            )
        return notes + [
            _("{file} was set aside: {cause}", file=each.name, cause=_(each.reason))
            for each in self.tally.set_aside
        ]


def drop_at(settings: Settings, place: str) -> AbstractContextManager[Drop]:
    """`place`, if given, stands in for the drop in kiosk.toml."""
    return open_drop(replace(settings.sync, drop=place or settings.sync.drop))


def sync(store: Store, settings: Settings, place: str, progress: Progress) -> Synced:
    def exchanged() -> Tally:
        with drop_at(settings, place) as drop:
            return exchange(Site(store), drop, progress)

    tally = exchanged()
    arrivals = install_arrivals(store, settings, date.today(), progress)
    # The hospital should hear of new referrals before the stick leaves.
    return Synced(tally.followed_by(exchanged()) if arrivals.graded else tally, arrivals)
