"""Draws a scene and the markers into the current OpenGL context."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import assert_never

import numpy as np
from pyglet import gl
from pyglet.graphics.vertexarray import VertexArray
from pyglet.text import Label

from store.types.keys import ARROWS
from store.types.messages import Message
from store.types.scene import Blob, Box, Cross, Dot, Gabor, Item, Marker, Optotype, Picture, Scene, Words
from store.types.screen import Screen
from tasks.drawing.artwork import pictures
from tasks.drawing.lettering import set_type
from tasks.drawing.opengl import Brush, Rectangle, Texture
from tasks.letters import CROWDED_STROKES, stroke_deg

CROSS_THICKNESS = 0.18  # as a share of its size
BLOB_REACH_FWHM = 1.6  # beyond this the blob adds under a thousandth of its peak
BRUSHES = ("dot", "box", "gabor", "blob", "picture", "optotype", "marker")


class Renderer:
    def __init__(
        self, screen: Screen, gamma: float, markers: Sequence[Marker], translate: Callable[[Message], str]
    ) -> None:
        self.screen = screen
        self._gamma = gamma
        self._translate = translate
        self._brushes = {name: Brush(name, screen, gamma) for name in BRUSHES}
        self._pictures = {name: Texture(rgba, smooth=True) for name, rgba in pictures().items()}
        self._markers = [_with_quiet_zone(marker, screen) for marker in markers]
        self._label = lru_cache(maxsize=64)(self._set_type)
        self._vertices = VertexArray()  # OpenGL wants one bound, though the shader makes its own corners

    def draw(self, scene: Scene) -> None:
        grey = self._level(scene.background) / 255
        gl.glViewport(0, 0, self.screen.width_px, self.screen.height_px)
        gl.glClearColor(grey, grey, grey, 1.0)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        self._begin_quads()
        for item in scene.items:
            # Contrast is set against the grey that is really shown.
            self._draw_item(item, grey**self._gamma)
        for box_deg, texture in self._markers:
            texture.bind()
            self._brushes["marker"].fill(box_deg)

    def _level(self, light: float) -> int:
        return round(255 * math.pow(light, 1 / self._gamma))

    def _begin_quads(self) -> None:
        self._vertices.bind()
        gl.glDisable(gl.GL_DITHER)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ZERO, gl.GL_ONE)

    def _draw_item(self, item: Item, background: float) -> None:
        match item:
            case Picture(at, size_deg, name):
                self._pictures[name].bind()
                self._brushes["picture"].fill((*at, size_deg / 2, size_deg / 2))
            case Dot(at, diameter_deg, colour):
                self._brushes["dot"].fill((*at, diameter_deg / 2, diameter_deg / 2), colour=colour)
            case Box(at, width_deg, height_deg, colour):
                self._brushes["box"].fill((*at, width_deg / 2, height_deg / 2), colour=colour)
            case Cross(at, size_deg, colour):
                self._draw_item(Box(at, size_deg, CROSS_THICKNESS * size_deg, colour), background)
                self._draw_item(Box(at, CROSS_THICKNESS * size_deg, size_deg, colour), background)
            case Gabor(at, diameter_deg, cycles_per_deg, orientation_deg, contrast, phase_rad):
                turn_rad, rad_per_deg = math.radians(orientation_deg), math.tau * cycles_per_deg
                across = -rad_per_deg * math.sin(turn_rad), rad_per_deg * math.cos(turn_rad)
                box_deg = *at, diameter_deg / 2, diameter_deg / 2
                self._brushes["gabor"].fill(
                    box_deg, background=background, wave=(*across, phase_rad, contrast)
                )
            case Blob(at, fwhm_deg, contrast):
                rise = background * 2 * contrast / (1 - contrast)
                box_deg = *at, BLOB_REACH_FWHM * fwhm_deg, BLOB_REACH_FWHM * fwhm_deg
                self._brushes["blob"].fill(box_deg, background=background, bump=(fwhm_deg, rise))
            case Optotype(at, logmar, name, symbols):
                half_deg = CROWDED_STROKES * stroke_deg(logmar) / 2
                letter = ARROWS.index(name) + len(ARROWS) * symbols
                self._brushes["optotype"].fill(
                    (*at, half_deg, half_deg), background=background, letter=letter
                )
            case Words(text=text):
                text = text if isinstance(text, str) else self._translate(text)
                self._label(item._replace(text=text)).draw()
                self._begin_quads()
            case _:
                assert_never(item)

    def _set_type(self, words: Words) -> Label:
        red, green, blue = map(self._level, words.colour)
        return set_type(words, (red, green, blue), self.screen)


def _with_quiet_zone(marker: Marker, screen: Screen) -> tuple[Rectangle, Texture]:
    """The marker inside a white border one cell wide, which a detector needs to find its edge."""
    cells = np.pad(marker.cells, 1, constant_values=255)
    half_cm = marker.size_cm / 2 * len(cells) / len(marker.cells)
    left, right = screen.cm_to_deg(marker.x_cm - half_cm), screen.cm_to_deg(marker.x_cm + half_cm)
    bottom, top = screen.cm_to_deg(marker.y_cm - half_cm), screen.cm_to_deg(marker.y_cm + half_cm)
    box_deg = (left + right) / 2, (bottom + top) / 2, (right - left) / 2, (top - bottom) / 2
    return box_deg, Texture(np.dstack([cells, cells, cells, np.full_like(cells, 255)]), smooth=False)
