"""Words for the user that stay untranslated until `kiosk` shows them, and the one error type."""

from dataclasses import dataclass, field

Value = str | int | float | bool | None


@dataclass(frozen=True)
class Message:
    """An English `str.format` template, which is also its key in the translations, and its values."""

    template: str
    values: "dict[str, Value | Message]" = field(default_factory=dict)

    def __str__(self) -> str:
        return self.template.format(**self.values)


def say(template: str, /, **values: Value | Message) -> Message:
    """Mark a literal for translation. Users' own text goes in `values`, never in the template."""
    return Message(template, values)


class UserError(Exception):
    """A failure that the user can mend: one plain sentence with the cause and what to do."""

    def __init__(self, template: str, /, **values: Value | Message) -> None:
        super().__init__(template)
        self.message = Message(template, values)

    def __str__(self) -> str:
        return str(self.message)
