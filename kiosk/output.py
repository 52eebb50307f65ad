"""What commands print."""

import sys
from typing import Annotated

import msgspec
import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Practice = Annotated[bool, typer.Option("--practice", help="Use the practice records.")]


def print_json(content: object) -> None:
    """Dataclasses and NumPy values are welcome; NaN becomes null."""
    encoded = msgspec.json.encode(content, enc_hook=lambda array: array.tolist())
    sys.stdout.flush()
    sys.stdout.buffer.write(encoded + b"\n")
