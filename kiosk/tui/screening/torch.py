"""The torch check, with a picture of each sign."""

from collections.abc import Sequence

import numpy as np
from textual.app import ComposeResult
from textual.widgets import OptionList

from kiosk.engine.red_flags import Flag
from kiosk.i18n import _
from kiosk.tui.dialogs import Choice
from kiosk.tui.picture import PictureView
from store.types.arrays import Image

SKIN, LASHES, WHITE, IRIS, PUPIL = 150, 40, 235, 100, 10


def eye(sign: str) -> Image:
    y, x = np.mgrid[-0.7:0.7:84j, -1.25:1.25:150j]
    lid = 0.62 * (1 - x**2)
    upper_lid = 0.1 * lid if sign == "drooping_lid" else lid
    picture = np.full(x.shape, float(WHITE))
    irises = {"squint": (-0.52,), "nystagmus": (-0.3, 0.0, 0.3)}.get(sign, (0.0,))
    for centre in irises:
        radius = np.hypot(x - centre, y)
        layer = np.where(radius < 0.23, 255 if sign == "white_pupil" else PUPIL, IRIS)
        picture += np.where(radius < 0.48, layer - WHITE, 0) / len(irises)
    picture[(y < -upper_lid) | (y > 0.85 * lid)] = SKIN
    picture[(np.abs(y + upper_lid) < 0.06) & (np.abs(x) < 1)] = LASHES
    return picture.astype(np.uint8)


def face(sign: str) -> Image:
    """Two eyes, with the sign in one so that it can be compared with the other."""
    return np.hstack([eye(sign if sign == "nystagmus" else ""), eye(sign)])


class TorchCheck(Choice[Flag | bool]):
    """Answers with a sign, or with False when there is none, or no other."""

    def __init__(self, signs: Sequence[Flag], again: bool) -> None:
        super().__init__(
            _("Torch check"),
            _("Is there anything else?")
            if again
            else _("Shine a torch at both eyes. Do you see any of these?"),
            [(_("None of these"), False), *((_(sign.text), sign) for sign in signs)],
            help=_(
                "Hold the torch at arm's length while the person looks at it. Both pupils should be black, "
                "with the torch's reflection in the same place in each. Move down the list to see a picture "
                "of each sign."
            ),
        )
        self._keys = ["", *(sign.key for sign in signs)]

    def body(self) -> ComposeResult:
        yield from super().body()
        yield PictureView()

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self.query_one(PictureView).show(face(self._keys[event.option_index]))
