"""A real browser, to print with."""

import os
import subprocess

import pypdf

from tests.conftest import program


def chromium(folder, html, *options):
    page = folder / "page.html"
    page.write_text(html, encoding="utf-8")
    quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    quiet += " --disable-component-update --disable-sync" + " --no-sandbox" * (os.geteuid() == 0)
    command = [
        program("chromium"),
        *quiet.split(),
        f"--user-data-dir={folder / 'profile'}",
        *options,
        page.as_uri(),
    ]
    subprocess.run(command, check=True, capture_output=True)


def printed(folder, pages):
    """The text of each sheet of US Letter, which is shorter than A4. The pages must share a style sheet."""
    head = pages[0].partition("<body>")[0]
    bodies = (
        f'<div lang="{_between(page, "<html lang=", ">")[1:-1]}" style="break-after: page">'
        f"{_between(page, '<body>', '</body>')}</div>"
        for page in pages
    )
    chromium(
        folder, head + "".join(bodies), f"--print-to-pdf={folder / 'page.pdf'}", "--no-pdf-header-footer"
    )
    return [sheet.extract_text() for sheet in pypdf.PdfReader(folder / "page.pdf").pages]


def _between(text, opening, closing):
    return text.partition(opening)[2].partition(closing)[0]
