"""Approved models, on their way from the hospital to its laptops."""

import json
import time
from collections.abc import Collection

from store.store import Store
from store.sync.bundle import Release
from store.sync.site import Site

_NEWEST = "number = (select max(number) from sync_releases other where other.battery = sync_releases.battery)"


def publish(site: Site, model_id: str, battery: str, model: bytes) -> None:
    """Every laptop gets it at its next sync, and so does any that is enrolled later."""
    site.require_hospital()
    with site.store.atomic():
        ((last,),) = site.store.db.rows("select coalesce(max(number), 0) from sync_releases")
        # The count outlasts a clock that goes back, and the clock outlasts a restored count.
        keep(site.store, Release(model_id, battery, max(last + 1, time.time_ns() // 1_000_000), model))
        site.store.audit.log("released a model")


def keep(store: Store, release: Release) -> bool:
    """True if it was news."""
    return bool(
        store.db.rows(
            "insert into sync_releases values (?, ?, ?, 0, ?) on conflict do update "
            "set number = excluded.number, installed = 0 where excluded.number > number returning 1",
            [release.model_id, release.battery, release.number, release.model],
        )
    )


def newest_after(store: Store, number: int) -> list[Release]:
    return _select(store, f"number > ? and {_NEWEST}", [number])


def numbered(store: Store, number: int) -> Release | None:
    return next(iter(_select(store, "number = ?", [number])), None)


def to_install(store: Store, on_disk: Collection[str]) -> list[Release]:
    """Those not yet put to use, and those whose file is gone, as after a restore onto another laptop."""
    gone = "model_id not in (select value from json_each(?))"
    return _select(store, f"(not installed or {gone}) and {_NEWEST}", [json.dumps(list(on_disk))])


def mark_installed(store: Store, release: Release) -> None:
    store.db.rows("update sync_releases set installed = 1 where model_id = ?", [release.model_id])


def _select(store: Store, where: str, parameters: list[int | str]) -> list[Release]:
    sql = f"select model_id, battery, number, model from sync_releases where {where} order by number"
    return [Release(*row) for row in store.db.rows(sql, parameters)]
