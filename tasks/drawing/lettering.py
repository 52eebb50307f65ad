"""Words, set in the computer's own fonts."""

import textwrap
import unicodedata

from pyglet.text import Label

from store.types.scene import Words
from store.types.screen import Screen

# The first that is installed is used: on Windows, on macOS, and two on Linux.
CHINESE_FONTS = ["Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC", "WenQuanYi Micro Hei"]


def set_type(words: Words, levels: tuple[int, int, int], screen: Screen) -> Label:
    """Centred on its place, and wrapped to the space between the markers."""
    text = str(words.text)
    height_px = words.height_deg * screen.px_per_deg
    width_px = round((screen.width_cm - 2 * screen.marker_corner_cm) * screen.px_per_cm)
    chinese = any(unicodedata.east_asian_width(letter) == "W" for letter in text)
    x_px, y_px = (screen.deg_to_cm(angle_deg) * screen.px_per_cm for angle_deg in words.at)
    return Label(
        # pyglet wraps only at spaces. Chinese has none, but its letters are square.
        textwrap.fill(text, int(width_px / height_px) - 1) if chinese else text,
        x=round(screen.width_px / 2 + x_px),
        y=round(screen.height_px / 2 + y_px),
        anchor_x="center",
        anchor_y="center",
        font_name=CHINESE_FONTS if chinese else None,
        font_size=height_px,
        dpi=72,  # so that a point is a pixel
        weight="bold",
        multiline=True,
        align="center",
        width=width_px,
        color=levels,
    )
