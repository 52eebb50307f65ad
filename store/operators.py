"""The people who may open the records, each with a passphrase of their own."""

from store.audit import Audit
from store.database import Database
from store.keyring import RECOVERY, read_keyring
from store.names import fold, tidy
from store.records import new_id
from store.types.messages import UserError

NOTE = "operators"
RECOVERY_NAME = "recovery key"


class Operators:
    def __init__(self, db: Database, audit: Audit) -> None:
        self._db = db
        self._audit = audit
        self._folder = db.path.parent

    def _slots(self) -> dict[str, str]:
        """The keyring's slot for each name."""
        return self._db.note(NOTE, dict[str, str]) or {}

    def names(self) -> list[str]:
        return list(self._slots())

    @property
    def recovering(self) -> bool:
        """The recovery key opened the records, so somebody needs a new passphrase."""
        return self._audit.operator == RECOVERY_NAME

    def sign_in(self, secret: str) -> None:
        self.admit(read_keyring(self._folder).unlock(secret)[0])

    def admit(self, slot: str) -> None:
        names = {each: name for name, each in self._slots().items()} | {RECOVERY: RECOVERY_NAME}
        if slot not in names:
            raise UserError("That passphrase is not right; try again, or type the recovery key.")
        self._audit.operator = names[slot]
        self._audit.log("signed in")

    def add(self, name: str, passphrase: str) -> None:
        name = check_name(name)
        if fold(name) in map(fold, [*self.names(), RECOVERY_NAME]):
            raise UserError("There is already an operator called {name}; add a surname.", name=name)
        self._grant(name, new_id(), passphrase, f"added operator {name}")

    def set_passphrase(self, name: str, passphrase: str) -> None:
        self._grant(name, self._slots()[name], passphrase, f"changed the passphrase of {name}")

    def _grant(self, name: str, slot: str, passphrase: str, action: str) -> None:
        keyring = read_keyring(self._folder).with_passphrase(slot, passphrase, self._db.key)
        with self._db.atomic():
            self._db.set_note(NOTE, self._slots() | {name: slot})
            self._audit.log(action)
        keyring.write(self._folder)

    def remove(self, name: str) -> None:
        if name == self._audit.operator:
            raise UserError("You cannot remove yourself; ask another operator to do it.")
        slots = self._slots()
        read_keyring(self._folder).without(slots.pop(name)).write(self._folder)
        with self._db.atomic():
            self._db.set_note(NOTE, slots)
            self._audit.log(f"removed operator {name}")

    def replace_recovery_key(self, recovery_key: str) -> None:
        read_keyring(self._folder).with_recovery_key(recovery_key, self._db.key).write(self._folder)
        self._audit.log("replaced the recovery key")


def check_name(name: str) -> str:
    if not (name := tidy(name)):
        raise UserError("The name is empty; type it in.")
    return name
