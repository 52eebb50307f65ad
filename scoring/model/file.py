"""A model as bytes: a line with the format and a SHA-256, a line of JSON, then deflated arrays.

Nothing in it is code, and nothing is trusted until it has been checked.
"""

import hashlib
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from scoring.model.calibration import Curve
from scoring.model.manifest import Approval, Manifest
from scoring.model.model import Model
from scoring.model.stopping import Boundary, Rule
from scoring.model.trees import NODE, Trees
from scoring.recipe import Learner
from store.types.messages import UserError

FORMAT = b"fieldgaze-model 1"
SUFFIX = ".model"
MAX_FILE_BYTES = 16_000_000
MAX_HEADER_BYTES = 1_000_000
MAX_NODES = 1_000_000
MAX_TREES = 5_000
MAX_HINT_CLASSES = 4


@dataclass(frozen=True)
class _Shape:
    trees: Annotated[int, msgspec.Meta(ge=1, le=MAX_TREES)]
    nodes: Annotated[int, msgspec.Meta(ge=1, le=MAX_NODES)]


@dataclass(frozen=True)
class _Rule:
    forecast: _Shape
    boundary: Boundary
    curve: Curve


@dataclass(frozen=True)
class _Header:
    manifest: Manifest
    approval: Approval | None
    curve: Curve
    threshold: Annotated[float, msgspec.Meta(gt=0, lt=1)]
    trees: _Shape
    hint: _Shape | None
    hint_curves: tuple[Curve, ...]
    rule: _Rule | None = None


def to_bytes(model: Model) -> bytes:
    hint = _shape(model.hint) if model.hint else None
    header = _Header(
        model.manifest,
        model.approval,
        model.curve,
        model.threshold,
        _shape(model.trees),
        hint,
        model.hint_curves,
        _Rule(_shape(rule.forecast), rule.boundary, rule.curve) if (rule := model.rule) else None,
    )
    arrays = b"".join(map(_pack, model.all_trees))
    return sealed(msgspec.json.encode(header) + b"\n" + zlib.compress(arrays))


def sealed(body: bytes) -> bytes:
    return b"%s %s\n%s" % (FORMAT, hashlib.sha256(body).hexdigest().encode(), body)


def from_bytes(data: bytes) -> Model:
    if len(data) > MAX_FILE_BYTES or not data.startswith(FORMAT + b" "):
        raise UserError(
            "This is not a model that this version of the kiosk can read; ask the hospital for one."
        )
    try:
        return _parse(data)
    except (ValueError, RecursionError, msgspec.DecodeError, zlib.error) as error:
        raise UserError("The model is damaged; ask the hospital to send it again.") from error


def read(path: Path) -> Model:
    with path.open("rb") as file:
        return from_bytes(file.read(MAX_FILE_BYTES + 1))


def _shape(trees: Trees) -> _Shape:
    return _Shape(len(trees.roots), len(trees.nodes))


def _pack(trees: Trees) -> bytes:
    """Field by field, which deflates far better than node by node."""
    columns = [trees.nodes[field] for field in NODE.names or ()]
    return b"".join(
        array.tobytes() for array in (trees.roots.astype("<i8"), *columns, trees.values.astype("<f8"))
    )


def _parse(data: bytes) -> Model:
    body = data.partition(b"\n")[2]
    text, _, deflated = body.partition(b"\n")
    if sealed(body) != data or len(text) > MAX_HEADER_BYTES:
        raise ValueError("checksum")
    header = msgspec.json.decode(text, type=_Header)
    manifest = header.manifest
    if not _sound(header):
        raise ValueError("header")

    inflater = zlib.decompressobj()

    def take(count: int, dtype: np.dtype) -> np.ndarray:
        nonlocal deflated
        # Never more than the header promised, however far the stream would inflate.
        chunk = inflater.decompress(deflated, count * dtype.itemsize)
        deflated = inflater.unconsumed_tail
        return np.frombuffer(chunk, dtype, count)

    def unpack(shape: _Shape, outputs: int, boosted: bool, inputs: int = len(manifest.features)) -> Trees:
        roots, nodes = take(shape.trees, np.dtype("<i8")), np.empty(shape.nodes, NODE)
        for field in NODE.names or ():
            nodes[field] = take(shape.nodes, NODE[field])
        trees = Trees(
            nodes, roots, take(shape.nodes * outputs, np.dtype("<f8")).reshape(-1, outputs), boosted
        )
        if not trees.sound(inputs):
            raise ValueError("trees")
        return trees

    trees = unpack(header.trees, 1, manifest.learner is Learner.BOOSTED)
    hint = unpack(header.hint, len(manifest.hint_classes), False) if header.hint else None
    rule = None
    if stops := header.rule:
        rule = Rule(unpack(stops.forecast, 1, False, len(manifest.features) + 1), stops.boundary, stops.curve)
    if inflater.decompress(deflated, 1) or not inflater.eof or inflater.unused_data:
        raise ValueError("length")
    return Model(
        manifest, trees, header.curve, header.threshold, hint, header.hint_curves, header.approval, rule
    )


def _sound(header: _Header) -> bool:
    manifest, held_out = header.manifest, header.manifest.held_out
    return (
        re.fullmatch(r"[a-z-]{1,40}", manifest.scope.battery) is not None  # it becomes part of a file's name
        and len(header.hint_curves) == len(manifest.hint_classes) <= MAX_HINT_CLASSES
        and bool(header.hint) == bool(header.hint_curves)
        and all(curve.sound() for curve in (header.curve, *header.hint_curves))
        and (header.rule is None or (header.rule.boundary.sound() and header.rule.curve.sound()))
        and all(reference.mad > 0 for reference in manifest.references.values())
        and all(
            0 <= share.low <= share.value <= share.high <= 1 and share.low < share.high
            for share in (held_out.sensitivity, held_out.specificity)
        )
    )
