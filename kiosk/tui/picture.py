"""A grey picture in half blocks, two pixels to a character."""

from functools import cache

import numpy as np
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip
from textual.widget import Widget

from store.types.arrays import Image
from store.types.screen import Point

GREY_STEP = 8
MARK = Style(color="black", bgcolor="bright_green", bold=True)


@cache
def _cell(top: int, bottom: int) -> Segment:
    return Segment(
        "▀", Style(color=Color.from_rgb(top, top, top), bgcolor=Color.from_rgb(bottom, bottom, bottom))
    )


class PictureView(Widget):
    """Keeps the picture's proportions, centred in whatever room it has."""

    DEFAULT_CSS = "PictureView { height: 1fr; }"

    def __init__(self) -> None:
        super().__init__()
        self._picture: Image | None = None
        self._marks: tuple[Point, ...] = ()
        self._rows: list[list[Segment]] = []

    def show(self, picture: Image | None, marks: tuple[Point, ...] = ()) -> None:
        """`marks` are shares of the picture's width, from its top left."""
        self._picture, self._marks = picture, marks
        self.on_resize()

    def on_resize(self) -> None:
        fits = self._picture is not None and self.size.area > 0
        self._rows = self._draw(self._picture) if self._picture is not None and fits else []
        self.refresh()

    def _draw(self, picture: Image) -> list[list[Segment]]:
        height_px, width_px = picture.shape
        scale = min(self.size.width / width_px, 2 * self.size.height / height_px)
        columns, rows = max(1, int(width_px * scale)), max(1, int(height_px * scale / 2))
        # Four samples a pixel keep thin lines from flickering.
        down = (np.arange(4 * rows) + 0.5) * height_px / (4 * rows)
        across = (np.arange(2 * columns) + 0.5) * width_px / (2 * columns)
        small = (
            picture[np.ix_(down.astype(int), across.astype(int))]
            .reshape(2 * rows, 2, columns, 2)
            .mean((1, 3))
        )
        grey = (small.astype(int) // GREY_STEP * GREY_STEP).tolist()
        cells = [list(map(_cell, top, bottom)) for top, bottom in zip(grey[::2], grey[1::2], strict=True)]
        for x, y in self._marks:
            row, column = int(y * columns / 2), int(x * columns)
            if 0 <= row < rows and 0 <= column < columns:
                cells[row][column] = Segment("+", MARK)
        return cells

    def render_line(self, y: int) -> Strip:
        row = y - (self.size.height - len(self._rows)) // 2
        if not 0 <= row < len(self._rows):
            return Strip.blank(self.size.width, self.rich_style)
        margin = Segment(" " * ((self.size.width - len(self._rows[row])) // 2), self.rich_style)
        return Strip([margin, *self._rows[row]]).adjust_cell_length(self.size.width, self.rich_style)
