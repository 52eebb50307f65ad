"""Tells identical cameras apart by their pictures."""

from collections.abc import Mapping
from itertools import permutations
from typing import NamedTuple

import cv2
import numpy as np

from device.pupil.search import find_pupil
from device.scene.tracker import search
from device.settings import Role
from store.types.arrays import Floats, Image

SIGNATURE_SIZE = (12, 12)  # shows the lighting and the lie of the lids, and nothing of whose eye it is

# What each sign is worth, beside a correlation with the role's signature.
MARKERS_WORTH = 3.0
PUPIL_WORTH = 1.0
STAYING_WORTH = 0.08


class Signs(NamedTuple):
    markers: bool
    pupil: bool
    signature: Floats


def signature(grey: Image) -> Floats:
    """Scaled so that the dot product of two is their correlation."""
    cells: Floats = cv2.resize(grey, SIGNATURE_SIZE, interpolation=cv2.INTER_AREA).ravel().astype(float)
    cells -= cells.mean()
    return cells / max(float(np.linalg.norm(cells)), 1.0)


def read_signs(grey: Image) -> Signs:
    markers = len(search(grey)) > 1  # one alone may be a chance pattern
    pupil = None if markers else find_pupil(grey)
    return Signs(markers, pupil is not None and pupil.usable, signature(grey))


def assign(signs: Mapping[Role, Signs], signatures: Mapping[Role, Floats]) -> dict[Role, Role]:
    """For each role, the role now held by the camera that suits it best."""

    def suitability(role: Role, holder: Role) -> float:
        shown, staying = signs[holder], STAYING_WORTH * (role is holder)
        if role is Role.SCENE:
            return staying + MARKERS_WORTH * shown.markers
        likeness = float(shown.signature @ signatures[role]) if role in signatures else 0.0
        return staying + shown.pupil * (PUPIL_WORTH + likeness)

    best = max(permutations(Role), key=lambda holders: sum(map(suitability, Role, holders)))
    return dict(zip(Role, best, strict=True))
