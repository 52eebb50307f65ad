"""The display's settings."""

from dataclasses import dataclass

from store.types.messages import UserError

RANGES = {"screen": (1, 9), "width_cm": (15, 200), "gamma": (1.0, 3.0), "acuity_distance_cm": (100, 600)}


@dataclass(frozen=True)
class DisplaySettings:
    screen: int | None = None  # 1 is the main one; by default the second, where there is one
    width_cm: float | None = None  # of the lit area; by default, what the equipment check measured
    gamma: float = 2.2
    acuity_distance_cm: float = 300.0

    def __post_init__(self) -> None:
        for name, (low, high) in RANGES.items():
            value = getattr(self, name)
            if value is not None and not low <= value <= high:
                raise UserError(
                    "In kiosk.toml, set {key} to a number from {low} to {high}.",
                    key=f"display.{name}",
                    low=low,
                    high=high,
                )
