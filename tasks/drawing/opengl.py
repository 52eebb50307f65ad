"""Thin wrappers for shader programs and textures."""

from ctypes import byref
from pathlib import Path

import numpy as np
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderProgram

from store.types.arrays import Image
from store.types.screen import Screen

SHADERS = Path(__file__).parent / "shaders"
Rectangle = tuple[float, float, float, float]  # the centre, then half the width and height, in degrees


def _source(*names: str) -> str:
    return "".join((SHADERS / name).read_text(encoding="utf-8") for name in names)


class Brush:
    """Fills a rectangle with one of the fragment shaders."""

    def __init__(self, name: str, screen: Screen, gamma: float) -> None:
        self._program = ShaderProgram(
            Shader(_source("quad.vert"), "vertex"), Shader(_source("common.glsl", f"{name}.frag"), "fragment")
        )
        self._program["half_screen_px"] = screen.width_px / 2, screen.height_px / 2
        self._program["distance_px"] = screen.distance_cm * screen.px_per_cm
        if "gamma" in self._program.uniforms:
            self._program["gamma"] = gamma

    def fill(self, box_deg: Rectangle, **uniforms: float | tuple[float, ...]) -> None:
        self._program.use()
        self._program["box_deg"] = box_deg
        for name, value in uniforms.items():
            self._program[name] = value
        gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)


class Texture:
    """RGBA pixels on the graphics card, top row first. It lasts as long as the window."""

    def __init__(self, rgba: Image, *, smooth: bool) -> None:
        self._id = gl.GLuint()
        gl.glGenTextures(1, byref(self._id))
        self.bind()
        height, width, _ = rgba.shape
        gl.glTexImage2D(
            gl.GL_TEXTURE_2D,
            0,
            gl.GL_RGBA8,
            width,
            height,
            0,
            gl.GL_RGBA,
            gl.GL_UNSIGNED_BYTE,
            rgba.tobytes(),
        )
        gl.glGenerateMipmap(gl.GL_TEXTURE_2D)
        for name, value in (
            (gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR_MIPMAP_LINEAR if smooth else gl.GL_NEAREST),
            (gl.GL_TEXTURE_MAG_FILTER, gl.GL_LINEAR if smooth else gl.GL_NEAREST),
            (gl.GL_TEXTURE_WRAP_S, gl.GL_CLAMP_TO_EDGE),
            (gl.GL_TEXTURE_WRAP_T, gl.GL_CLAMP_TO_EDGE),
        ):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, name, value)

    def bind(self) -> None:
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._id)


def read_back(screen: Screen) -> Image:
    """The frame being drawn, as RGB with the top row first."""
    rgba = np.empty((screen.height_px, screen.width_px, 4), np.uint8)
    gl.glReadPixels(
        0, 0, screen.width_px, screen.height_px, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, rgba.ctypes.data
    )
    return rgba[::-1, :, :3]
