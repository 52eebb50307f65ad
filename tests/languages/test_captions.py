"""The operator's instructions along the foot of the stimulus window."""

import numpy as np
import pytest

from kiosk.engine.captions import captioned
from kiosk.i18n import LANGUAGES, _, speaking
from kiosk.locales.sources import uses
from store.types.messages import Message, say
from store.types.scene import Scene
from tests.tasks.conftest import open_window  # noqa: F401

SPOKEN_IN = ("tasks/*/*.py", "kiosk/engine/setup/*_steps.py", "device/advice.py")


def ink(window, text):
    window.show(captioned(Scene(background=0.0), text, window.screen))
    return window.read_pixels()[..., 1] > 128


@pytest.fixture(scope="module")
def instructions():
    found = (use.template for use in uses() if use.marker == "say" and any(map(use.path.match, SPOKEN_IN)))
    plain = [Message(template) for template in found if "{" not in template]
    pointing = say("From {metres:g} m they point the way the E's legs go. Press that arrow.", metres=2.5)
    return [*plain, say("{how} Let them guess when unsure, and press Space if they will not.", how=pointing)]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_longest_caption_stays_at_the_foot_and_clear_of_the_markers(open_window, instructions, language):  # noqa: F811
    window = open_window(translate=_, width_cm=30)
    with speaking(language):
        longest = max(instructions, key=lambda each: len(_(each)))
        rows, columns = np.nonzero(
            ink(window, say("{instruction} (Enter: go on. Esc: pause.)", instruction=longest))
        )
    screen = window.screen
    corner_px = screen.marker_corner_cm * screen.px_per_cm
    assert 0.84 * screen.height_px < rows.min() and rows.max() < screen.height_px - 4
    assert corner_px < columns.min() and columns.max() < screen.width_px - corner_px


def test_chinese_is_drawn_as_letters_and_not_as_empty_boxes(open_window):  # noqa: F811
    window = open_window()
    assert ink(window, "警" * 5).sum() > 2.5 * ink(window, "一" * 5).sum() > 0
