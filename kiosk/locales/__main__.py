"""`python -m kiosk.locales` brings the catalogues up to date with the source, and lists what they lack."""

import sys
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, pofile

from kiosk.i18n import LANGUAGES, LOCALES
from kiosk.locales.reading import is_sound
from kiosk.locales.sources import Use, uses


def needed(language: str, found: Iterable[Use]) -> Catalog:
    template = Catalog()
    for use in found:
        if language in LANGUAGES or use.for_parents:
            # No line numbers, which would change with every edit of the source.
            template.add(use.template, locations=[(str(use.path), None)])  # type: ignore[list-item]
    return template


def update(path: Path, found: Iterable[Use]) -> list[str]:
    """Gives the templates that have no sound translation."""
    with path.open(encoding="utf-8-sig") as source:
        catalogue = pofile.read_po(source, abort_invalid=True)
    # A reworded template keeps its old translation, marked fuzzy, which is not shown until it is checked.
    catalogue.update(needed(path.stem, found), update_creation_date=False)
    for entry in catalogue:
        entry.flags.discard("python-format")  # Babel takes "95% intervals" for a placeholder
    text = BytesIO()
    pofile.write_po(text, catalogue, width=0, ignore_obsolete=True)
    path.write_bytes(text.getvalue())
    return [str(entry.id) for entry in catalogue if entry.id and not is_sound(entry)]


def main() -> None:
    found, lacking = uses(), []
    for path in sorted(LOCALES.glob("*.po")):
        try:
            lacking += [f"{path.name} needs: {template!r}" for template in update(path, found)]
        except (pofile.PoFileError, ValueError) as mistake:
            lacking.append(f"{path.name} cannot be read as a UTF-8 catalogue: {mistake}")
    sys.exit("\n".join(lacking) or None)


if __name__ == "__main__":
    main()
