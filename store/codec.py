"""Records and trials as bytes: MessagePack, with each track rounded, differenced and deflated."""

import zlib
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

import msgspec
import numpy as np

from store.types.arrays import Ints
from store.types.recording import Track, Trial

T = TypeVar("T")

# Steps in a second, a degree (x, then y) and a millimetre of pupil. Gaze is rounded by far less than a
# headset's noise; the target has no noise to hide the steps in its velocity, so it is kept finer.
STEPS_A_SECOND = 10_000
GAZE_STEPS = np.array([[STEPS_A_SECOND], [40], [40], [50]])
TARGET_STEPS = np.array([[STEPS_A_SECOND], [500], [500], [50]])
TRACKS = {"left": GAZE_STEPS, "right": GAZE_STEPS, "target": TARGET_STEPS}
MAX_STEPS = 2**29  # so that a difference, with its sign, fits four bytes
MAX_SAMPLES = 200_000  # in one track: over three minutes at 1,000 Hz
MISSING = 0

_ENCODER = msgspec.msgpack.Encoder(enc_hook=lambda number: number.item())


@dataclass(frozen=True)
class _PackedTrack:
    series: int
    deflated: bytes


@dataclass(frozen=True)
class _PackedTrial:
    bare: Trial  # its tracks are left out, and so decode as empty ones
    left: _PackedTrack
    right: _PackedTrack
    target: _PackedTrack


def encode(record: object) -> bytes:
    return _ENCODER.encode(record)


def decode(data: bytes, kind: type[T]) -> T:
    """Raises ValueError unless the bytes hold exactly that type."""
    try:
        return msgspec.msgpack.decode(data, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError("not a record of the expected kind") from error


def encode_trial(trial: Trial) -> bytes:
    # Events are rounded as the flips are, so that an onset still equals the time of its flip.
    events = tuple(event._replace(time_s=_rounded_s(event.time_s)) for event in trial.events)
    bare: dict[str, Any] = {each.name: getattr(trial, each.name) for each in fields(trial)}
    bare |= {"events": events, "duration_s": _rounded_s(trial.duration_s)}
    tracks = {name: _pack(bare[name], steps) for name, steps in TRACKS.items()}
    return encode({"bare": bare | {name: {} for name in tracks}, **tracks})


def decode_trial(data: bytes) -> Trial:
    packed = decode(data, _PackedTrial)
    left, right, target = (_unpack(getattr(packed, name), steps) for name, steps in TRACKS.items())
    return replace(packed.bare, left=left, right=right, target=target)


def checked_trial_number(data: bytes) -> int:
    """Raises ValueError wherever `decode_trial` would, in a fraction of its time."""
    packed = decode(data, _PackedTrial)
    for name in TRACKS:
        _inflate(getattr(packed, name))
    return packed.bare.number


def _rounded_s(time_s: float) -> float:
    return float(np.rint(time_s * STEPS_A_SECOND) / STEPS_A_SECOND)


def _pack(track: Track, steps: Ints) -> _PackedTrack:
    pupil = () if track.pupil_mm is None else (track.pupil_mm,)
    values = np.array([track.time_s, track.x_deg, track.y_deg, *pupil], dtype=np.float64)
    if values.shape[1] > MAX_SAMPLES:
        raise ValueError("too many samples in one track")
    codes = np.full(values.shape, MISSING, dtype="<u4")
    for row, series, scale in zip(codes, values, steps, strict=False):
        present = np.isfinite(series)
        whole = np.rint(series[present] * scale).clip(-MAX_STEPS, MAX_STEPS).astype(np.int64)
        change = np.diff(whole, prepend=0)
        row[present] = ((change << 1) ^ (change >> 63)) + 1  # small changes of either sign stay small
    # Low bytes hold the noise and high bytes are nearly all zero, so each plane gets a block of its own.
    planes = codes.view(np.uint8).reshape(*codes.shape, 4).transpose(2, 0, 1)
    deflater = zlib.compressobj(strategy=zlib.Z_RLE)
    blocks = [deflater.compress(low.tobytes()) + deflater.flush(zlib.Z_BLOCK) for low in planes[0]]
    return _PackedTrack(
        len(values), b"".join([*blocks, deflater.compress(planes[1:].tobytes()), deflater.flush()])
    )


def _inflate(packed: _PackedTrack) -> bytes:
    if packed.series not in (3, 4):
        raise ValueError("not a track")
    inflater = zlib.decompressobj()
    try:
        inflated = inflater.decompress(packed.deflated, 4 * packed.series * MAX_SAMPLES + 1)
    except zlib.error as error:
        raise ValueError("a damaged track") from error
    if not inflater.eof or len(inflated) % (4 * packed.series):
        raise ValueError("a track that is cut short or too long")
    return inflated


def _unpack(packed: _PackedTrack, steps: Ints) -> Track:
    inflated = _inflate(packed)
    planes = np.frombuffer(inflated, np.uint8).reshape(4, packed.series, len(inflated) // (4 * packed.series))
    codes = np.stack(planes, axis=-1).view("<u4")[..., 0].astype(np.int64)  # type: ignore[call-overload]
    folded = np.maximum(codes - 1, 0)
    values = ((folded >> 1) ^ -(folded & 1)).cumsum(axis=1) / steps[: packed.series]
    values[codes == MISSING] = np.nan
    return Track(*values)
