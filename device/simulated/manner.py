"""How a person sits through a test. It decides the data's quality, so it knows nothing of any condition."""

from dataclasses import replace

from device.simulated.traits import Lot, Traits


def with_manner(traits: Traits, lot: Lot, *, restless: bool) -> Traits:
    child = traits.age_years < 18
    settled = replace(
        traits,
        lapse_hz=lot.around(1 / 90 if child else 1 / 200, 0.4),
        blink_hz=lot.around(0.14 if child else 0.2, 0.3),
        blink_s=lot.around(0.2, 0.12),
        pupil_mm=lot.around(4.8 if child else 3.8, 0.12),
        sway_cm=lot.around(1.2 if child else 0.7, 0.25),
        sway_deg=lot.around(2.0 if child else 1.2, 0.25),
    )
    if not restless:
        return settled
    # Screwing up and rubbing the eyes hides the pupils for about half the time.
    return replace(settled, lapse_hz=0.15, blink_hz=0.7, blink_s=0.85, sway_cm=4.0, sway_deg=7.0)
