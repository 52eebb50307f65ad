"""What a camera really delivers, whatever it was asked for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Delivery:
    address: str
    model: str
    size: tuple[int, int]
    format: str
    asked_hz: float
    rate_hz: float
    stalled: bool
    backwards_frames: int  # dropped because their time did not rise
