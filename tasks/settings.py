"""The display's settings."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DisplaySettings:
    screen: int | None = None  # counted from 1; by default the second one, where there is one
    width_cm: float = 34.5  # of the lit area
    gamma: float = 2.2
    acuity_distance_cm: float = 300.0
