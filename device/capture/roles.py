"""Tells identical cameras apart by their pictures."""

import math
from collections.abc import Mapping
from itertools import permutations
from typing import NamedTuple

import cv2
import numpy as np

from device.pupil.ellipse import Pupil
from device.pupil.search import find_pupil
from device.scene.search import search
from device.settings import EYE_ROLES, Mount, Role
from store.types.arrays import Floats, Image

SIGNATURE_SIZE = (16, 16)  # shows the lighting and the lie of the lids, and nothing of whose eye it is

# What each sign is worth, beside the correlation with the role's signature that exceeds chance.
MARKERS_WORTH = 3.0
PUPIL_WORTH = 0.1
STAYING_WORTH = 0.1
RECONNECTED_STAYING_WORTH = 0.01  # its address then says little, and the signatures are this person's
CHANCE_LIKENESS = 0.2
SAME_EYE_LIKENESS = 0.6

# Reviews in a row that must agree, by the number of eyes in view. One may be covered or blind.
REVIEWS_TO_CONFIRM = {0: math.inf, 1: 6, 2: 3}
REVIEWS_TO_MOVE = 2
REVIEWS_TO_DOUBT = 2  # longer than a blink
SIGNATURE_RENEWAL = 0.2
AS_THEY_ARE = {role: role for role in Role}


class Signs(NamedTuple):
    markers: bool
    signature: Floats | None  # where there is a pupil


def signature(grey: Image, pupil: Pupil) -> Floats:
    """The picture around the pupil, scaled so that the dot product of two is their correlation."""
    centred = cv2.getRectSubPix(grey, (min(grey.shape),) * 2, (pupil.x_px, pupil.y_px))
    cells: Floats = cv2.resize(centred, SIGNATURE_SIZE, interpolation=cv2.INTER_AREA).ravel().astype(float)
    cells -= cells.mean()
    return cells / max(float(np.linalg.norm(cells)), 1.0)


def read_signs(grey: Image) -> Signs:
    if len(search(grey)) > 1:  # one alone may be a chance pattern
        return Signs(True, None)
    pupil = find_pupil(grey)
    return Signs(False, signature(grey, pupil) if pupil and pupil.usable else None)


class RoleWatch:
    """Reviews the roles until the pictures confirm them, and again whenever they stop doing so."""

    def __init__(self, mounts: Mapping[Role, Mount]) -> None:
        self.confirmed = False
        self._signatures = {role: np.array(each.signature) for role, each in mounts.items() if each.signature}
        self._knows_wearer = False
        self._reconnected: set[Role] = set()
        self._proposal = AS_THEY_ARE
        self._agreeing = self._doubtful = 0

    def lose(self, role: Role) -> None:
        self.confirmed, self._agreeing = False, 0
        if self._knows_wearer:
            self._reconnected.add(role)

    def review(
        self, pictures: Mapping[Role, Image], pupils: Mapping[Role, Pupil], markers_seen: bool
    ) -> dict[Role, Role]:
        """For each role, the role now held by the camera that should have it."""
        self._doubtful = 0 if markers_seen and pupils else self._doubtful + 1
        if self.confirmed and self._doubtful < REVIEWS_TO_DOUBT:
            for role, pupil in pupils.items():
                self._renew(role, signature(pictures[role], pupil))
            return AS_THEY_ARE

        signs = {role: read_signs(picture) for role, picture in pictures.items()}
        proposal = self._assign(signs)
        self._agreeing = self._agreeing + 1 if proposal == self._proposal else 1
        self._proposal = proposal
        if proposal != AS_THEY_ARE:
            self.confirmed = False
            return proposal if self._agreeing >= REVIEWS_TO_MOVE else AS_THEY_ARE
        eyes_seen = sum(self._recognises(role, signs[role].signature) for role in EYE_ROLES)
        if not eyes_seen:
            self._agreeing = 0
        self.confirmed = self._agreeing >= REVIEWS_TO_CONFIRM[eyes_seen]
        if self.confirmed:
            self._reconnected.clear()
        return AS_THEY_ARE

    def _recognises(self, role: Role, seen: Floats | None) -> bool:
        """After a reconnect it must be the wearer's eye, and not just any dark spot."""
        if seen is None:
            return False
        known = self._signatures.get(role) if self._reconnected else None
        return known is None or bool(seen @ known > SAME_EYE_LIKENESS)

    def _assign(self, signs: Mapping[Role, Signs]) -> dict[Role, Role]:
        def suitability(role: Role, holder: Role) -> float:
            markers, seen = signs[holder]
            staying = RECONNECTED_STAYING_WORTH if role in self._reconnected else STAYING_WORTH
            worth = staying * (role is holder) + MARKERS_WORTH * (markers and role is Role.SCENE)
            if role is Role.SCENE or seen is None:
                return worth
            likeness = float(seen @ self._signatures[role]) if role in self._signatures else 0.0
            return worth + PUPIL_WORTH + max(likeness - CHANCE_LIKENESS, 0)

        best = max(permutations(Role), key=lambda holders: sum(map(suitability, Role, holders)))
        return dict(zip(Role, best, strict=True))

    def _renew(self, role: Role, new: Floats) -> None:
        """By the time a cable is pulled, the signatures are those of the very eyes in the headset."""
        self._signatures[role] = new + (1 - SIGNATURE_RENEWAL) * (self._signatures.get(role, new) - new)
        self._knows_wearer = True
