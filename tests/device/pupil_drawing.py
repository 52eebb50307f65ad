"""Plain drawn eyes, whose pupil is known exactly."""

import numpy as np

from tests.device.pupil_damage import as_bytes


def draw_eye(
    centre,
    diameter_px,
    shape=(192, 192),
    squash=1.0,
    angle_deg=0.0,
    shades=(25, 95, 175),
    noise=2.0,
    lid=None,
    seed=0,
):
    """`shades` are the pupil's, the iris's and the skin's. Skin covers the eye down to the row `lid`."""
    rows, columns = np.ogrid[: shape[0], : shape[1]]
    turned = (columns - centre[0] + 1j * (rows - centre[1])) * np.exp(-1j * np.radians(angle_deg))
    radii = np.hypot(turned.real, turned.imag / squash)
    pupil, iris, skin = shades

    def beyond(distance_px):
        return np.clip(distance_px / 1.5 + 0.5, 0, 1)

    picture = (
        pupil
        + (iris - pupil) * beyond(radii - diameter_px / 2)
        + (skin - iris) * beyond(radii - diameter_px * 1.3)
    )
    if lid is not None:
        picture = skin + (picture - skin) * beyond(rows - lid)
    return as_bytes(picture + np.random.default_rng(seed).normal(0, noise, shape))


def miss_px(pupil, centre):
    """How far from `centre` the answer is; infinite where there is none to use."""
    return np.hypot(pupil.x_px - centre[0], pupil.y_px - centre[1]) if pupil and pupil.usable else np.inf
