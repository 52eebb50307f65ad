"""The drop: a place that both sides can reach, and that neither has to trust."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from posixpath import basename, dirname

import msgspec
from fsspec import AbstractFileSystem
from fsspec.implementations.local import LocalFileSystem

from store.files import write_whole
from store.sync import servers
from store.sync.keys import LARGEST_KEY_FILE_BYTES, Card
from store.sync.settings import SyncSettings
from store.types.messages import Message, UserError

FOLDER = "fieldgaze-drop"
SET_ASIDE = "set-aside"


@dataclass(frozen=True)
class Drop:
    files: AbstractFileSystem
    root: str

    def bundles_for(self, site_id: str) -> dict[str, int]:
        """The size in bytes of each waiting bundle, by its name."""
        return self._sizes(f"to-{site_id}", ".age")

    def read_bundle(self, site_id: str, name: str, size_bytes: int) -> bytes:
        return self._read(f"to-{site_id}/{name}", size_bytes)

    def write_bundle(self, site_id: str, name: str, bundle: bytes) -> None:
        self._write(f"to-{site_id}/{name}", bundle)

    def remove_bundle(self, site_id: str, name: str) -> None:
        with suppress(FileNotFoundError):
            self.files.rm_file(f"{self.root}/to-{site_id}/{name}")

    def set_aside(self, site_id: str, name: str, reason: Message) -> None:
        self.files.makedirs(f"{self.root}/{SET_ASIDE}", exist_ok=True)
        self.files.mv(f"{self.root}/to-{site_id}/{name}", f"{self.root}/{SET_ASIDE}/{name}")
        self._write(f"{SET_ASIDE}/{name}.txt", f"{reason}\n".encode())

    def post_card(self, card: Card) -> None:
        self._write(f"cards/{card.site_id}.json", msgspec.json.encode(card))

    def card(self, site_id: str) -> Card | None:
        """Anyone can leave a card here. One is trusted only once its fingerprint has been compared."""
        try:
            return msgspec.json.decode(self._read(f"cards/{site_id}.json", LARGEST_KEY_FILE_BYTES), type=Card)
        except (FileNotFoundError, ValueError, RecursionError):
            return None

    def cards(self) -> list[Card]:
        cards = (self.card(name.removesuffix(".json")) for name in self._sizes("cards", ".json"))
        return [card for card in cards if card]

    def _sizes(self, folder: str, suffix: str) -> dict[str, int]:
        try:
            entries = self.files.ls(f"{self.root}/{folder}", detail=True)
        except FileNotFoundError:
            return {}
        sizes = {basename(entry["name"]): entry["size"] for entry in entries if entry["type"] == "file"}
        # macOS leaves a "._" twin beside every file on a stick.
        return {name: sizes[name] for name in sorted(sizes) if name.endswith(suffix) and name[0] != "."}

    def _read(self, path: str, size_bytes: int) -> bytes:
        with self.files.open(f"{self.root}/{path}", "rb") as file:
            return bytes(file.read(size_bytes))

    def _write(self, path: str, content: bytes) -> None:
        """The file takes its name only when it is whole."""
        whole = f"{self.root}/{path}"
        self.files.makedirs(dirname(whole), exist_ok=True)
        if isinstance(self.files, LocalFileSystem):  # a stick is pulled out as soon as we say "done"
            write_whole(Path(whole), content)
            return
        try:
            with self.files.open(f"{whole}.part", "wb") as file:
                file.write(content)
        except OSError:
            with suppress(OSError):
                self.files.rm_file(f"{whole}.part")
            raise
        self.files.mv(f"{whole}.part", whole)


@contextmanager
def open_drop(settings: SyncSettings) -> Iterator[Drop]:
    scheme, is_address, _ = settings.drop.partition("://")
    connect = servers.CONNECTORS.get(scheme.lower()) if is_address else _folder
    if connect is None:
        raise UserError(
            "The drop must be a folder, or start with sftp:// or s3://; correct it in kiosk.toml."
        )
    with connect(settings) as (files, path):
        path = path.rstrip("/")
        yield Drop(files, path if basename(path) == FOLDER else f"{path}/{FOLDER}")


@contextmanager
def _folder(settings: SyncSettings) -> Iterator[tuple[AbstractFileSystem, str]]:
    if not settings.drop:
        raise UserError("No drop is named; give its folder, or set drop under [sync] in kiosk.toml.")
    # Making it would write to the laptop's own disk, at the place where the stick ought to be.
    if not (folder := Path(settings.drop).expanduser()).is_dir():
        raise UserError(
            "The drop folder {path} is not there; plug in the stick or choose another folder.",
            path=settings.drop,
        )
    try:
        yield LocalFileSystem(), folder.resolve().as_posix()
    except OSError as error:
        raise UserError(
            "Could not use the drop {path} ({cause}); nothing is lost, and the next sync goes on from here.",
            path=settings.drop,
            cause=error.strerror,
        ) from error
