"""Ways to spoil a real picture of an eye. Each takes the picture, the pupil's (x, y, diameter) and a
generator, and returns the new picture and the new (x, y, diameter)."""

import cv2
import numpy as np


def as_bytes(picture):
    return np.clip(np.rint(picture), 0, 255).astype(np.uint8)


def _distances(grey, x, y):
    rows, columns = np.ogrid[: grey.shape[0], : grey.shape[1]]
    return np.hypot(columns - x, rows - y)


def _near(pupil, diameters, rng):
    turn = rng.uniform(0, 2 * np.pi)
    return pupil[:2] + diameters * pupil[2] * np.array([np.cos(turn), np.sin(turn)])


def white_noise(grey, pupil, rng):
    return as_bytes(grey + rng.normal(0, 0.6 * grey.std(), grey.shape)), pupil


def compressed_noise(grey, pupil, rng):
    """A cheap sensor at high gain: coarse grain, streaked rows and hot pixels, then JPEG."""
    grain = 3 * cv2.GaussianBlur(rng.normal(size=grey.shape), (0, 0), 0.9)
    noisy = as_bytes(grey + grey.std() * (0.3 * grain + 0.1 * rng.normal(size=(len(grey), 1))))
    noisy[rng.random(grey.shape) < 0.003] = 255
    return cv2.imdecode(cv2.imencode(".jpg", noisy, [cv2.IMWRITE_JPEG_QUALITY, 50])[1], 0), pupil


def speckle(grey, pupil, rng):
    draw = rng.random(grey.shape)
    return np.where(draw < 0.04, 0, np.where(draw > 0.96, 255, grey)).astype(np.uint8), pupil


def blur(grey, pupil, rng):
    return cv2.GaussianBlur(grey, (0, 0), np.sqrt(grey.size) / 100), pupil


def dim(grey, pupil, rng):
    return as_bytes(grey * 0.25 + 10 + rng.normal(0, 0.7, grey.shape)), pupil


def dark_iris(grey, pupil, rng):
    """Squeezes the darker shades together, leaving the skin as bright as it was."""
    dark, bright = np.percentile(grey, [0.2, 90])
    return as_bytes(dark + (bright - dark) * (np.maximum(grey - dark, 0) / (bright - dark)) ** 2), pupil


def dark_corners(grey, pupil, rng):
    out = _distances(grey, grey.shape[1] / 2, grey.shape[0] / 2) / np.hypot(*grey.shape) * 2
    return as_bytes(grey * np.clip(1.05 - 1.1 * out**2, 0.05, 1)), pupil


def glints(grey, pupil, rng):
    spots = sum(
        np.exp(-((_distances(grey, *_near(pupil, rng.uniform(0.2, 0.6), rng)) / (0.09 * pupil[2])) ** 2))
        for _ in range(4)
    )
    return as_bytes(grey + 400 * spots), pupil


def spectacles(grey, pupil, rng):
    """A lamp's reflection that touches the pupil, a veil of glare and a dark rim."""
    lamp = np.exp(-((_distances(grey, *_near(pupil, 0.75, rng)) / (0.35 * pupil[2])) ** 4))
    veil = np.exp(-((_distances(grey, *_near(pupil, 1.5, rng)) / (2 * pupil[2])) ** 2))
    rim = np.abs(_distances(grey, *_near(pupil, 3, rng)) - 5.5 * pupil[2]) < 0.3 * pupil[2]
    return as_bytes(np.where(rim, 15, grey + 250 * lamp + 35 * veil)), pupil


def close_up(grey, pupil, rng):
    """The pupil fills nearly half of a 128 px frame."""
    zoom = 58 / pupil[2]
    centre = rng.uniform(50, 78, 2)
    placing = np.column_stack([zoom * np.eye(2), centre - zoom * pupil[:2]])
    return cv2.warpAffine(grey, placing, (128, 128), borderMode=cv2.BORDER_REPLICATE), np.array([*centre, 58])


def far_off(grey, pupil, rng):
    """The pupil is 45 px wide in a 720p frame."""
    zoom = 45 / pupil[2]
    centre = rng.uniform((300, 200), (980, 520))
    placing = np.column_stack([zoom * np.eye(2), centre - zoom * pupil[:2]])
    return cv2.warpAffine(grey, placing, (1280, 720), borderMode=cv2.BORDER_REPLICATE), np.array(
        [*centre, 45]
    )


def turned(grey, pupil, rng):
    return cv2.rotate(grey, cv2.ROTATE_90_COUNTERCLOCKWISE), np.array(
        [pupil[1], grey.shape[1] - 1 - pupil[0], pupil[2]]
    )


DAMAGE = (
    white_noise,
    compressed_noise,
    speckle,
    blur,
    dim,
    dark_iris,
    dark_corners,
    glints,
    spectacles,
    close_up,
    far_off,
    turned,
)
