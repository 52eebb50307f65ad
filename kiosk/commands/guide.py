"""`kiosk guide`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

app = typer.Typer()


@app.command()
def guide(
    page: Annotated[Path, typer.Argument(help="The HTML file to write.")] = Path("guide.html"),
    language: Annotated[
        Literal["en", "es", "zh"] | None, typer.Option(help="[default: the language in kiosk.toml]")
    ] = None,
) -> None:
    """Write the health worker's picture guide, which a browser prints on two pages."""
    from kiosk import settings
    from kiosk.i18n import _, set_language
    from kiosk.reports.guide import as_html
    from store.types.messages import UserError

    chosen = settings.load()
    set_language(language or chosen.programme.language)
    if page.suffix.lower() not in (".html", ".htm"):
        raise UserError("The guide is a web page, so give a name that ends in .html.")
    page.write_text(as_html(chosen), encoding="utf-8")
    typer.echo(_("Saved as {path}.", path=page))
