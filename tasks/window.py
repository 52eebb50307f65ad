"""The one window that the person looks at."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import pyglet

from store.types.arrays import Image
from store.types.messages import Message, UserError
from store.types.scene import Marker, Scene
from store.types.screen import Screen
from tasks.refresh import measure_refresh_hz
from tasks.settings import DisplaySettings

# These hold only if they are set before pyglet's OpenGL is first imported.
pyglet.options.shadow_window = False
pyglet.options.debug_gl = False

try:
    from tasks.drawing.opengl import read_back
    from tasks.drawing.renderer import Renderer
    from tasks.drawing.sound import Beeper
    from tasks.drawing.surface import Surface, choose_monitor
except ImportError as error:
    raise UserError("OpenGL 3.3 is missing, so install this computer's graphics driver.") from error

PACED_HZ = 60.0  # where the screen does not set the pace


class Window:
    """It opens full screen. Times are `time.perf_counter`.

    A `preview` is for watching a simulated person: an ordinary window with a small copy of a standard screen.
    """

    def __init__(
        self,
        settings: DisplaySettings,
        markers_for: Callable[[Screen], Sequence[Marker]],
        distance_for: Callable[[Screen], float],
        translate: Callable[[Message], str],
        *,
        preview: bool = False,
    ) -> None:
        self._monitor, is_main = choose_monitor(settings.screen)
        self.shares_screen = is_main and not preview
        surface = Surface(self._monitor, preview=preview)
        refresh_hz = measure_refresh_hz(surface.flip)
        self.synchronised = refresh_hz is not None
        width_px, height_px = surface.size_px
        found = Screen() if preview else Screen(width_px, height_px, settings.width_cm or Screen.width_cm)
        found = replace(found, refresh_hz=refresh_hz or PACED_HZ)
        try:
            self.screen = replace(found, distance_cm=distance_for(found))
            markers = markers_for(self.screen)
        except UserError:
            surface.close()
            raise
        drawn = replace(self.screen, width_px=width_px, height_px=height_px)
        self._new_renderer = partial(Renderer, drawn, settings.gamma, markers, translate)
        self._surface: Surface | None = surface
        self._renderer = self._new_renderer()
        self._beeper = Beeper()
        self.has_sound = self._beeper.audible
        self._scene = Scene()
        self._flip_s = self._due_s = time.perf_counter()
        self.show(self._scene)

    def next_flip_s(self) -> float:
        """When a frame that is begun now will be seen."""
        frames = math.floor((time.perf_counter() - self._flip_s) * self.screen.refresh_hz) + 1
        return self._flip_s + frames / self.screen.refresh_hz

    def show(self, scene: Scene) -> float:
        """Draw one frame, and give the time of its flip. While handed back, only keep the pace."""
        surface = self._surface
        # Where flips do not keep the time, repeating an unchanged frame would only burn the processor.
        if surface and (self.synchronised or surface.damaged or scene is not self._scene):
            self._renderer.draw(scene)
            if not self.synchronised:
                self._await_frame()
            surface.flip()
        else:
            self._await_frame()
        self._flip_s = time.perf_counter()
        self._scene = scene
        if scene.cue:
            self._beeper.beep()
        return self._flip_s

    def keys(self) -> list[str]:
        """Those pressed since the last call. Closing the window counts as the stop key."""
        return self._surface.keys() if self._surface else []

    def take_over(self) -> None:
        """Cover a shared screen, and take the keyboard."""
        if not self._surface:
            self._surface = Surface(self._monitor)
            self._renderer = self._new_renderer()
        if self.shares_screen:
            self._surface.activate()

    def hand_back(self) -> None:
        """Give a shared screen back to the operator. A screen of the person's own stays as it is."""
        # Hiding is not enough: X11 then forgets that the window was full screen, and macOS keeps the screen.
        if self.shares_screen:
            self._close_surface()

    def read_pixels(self) -> Image:
        """The last scene as RGB, top row first."""
        self.take_over()
        self._renderer.draw(self._scene)
        return read_back(self._renderer.screen)

    def close(self) -> None:
        self._beeper.close()
        self._close_surface()

    def _close_surface(self) -> None:
        if self._surface:
            self._surface.close()
            self._surface = None

    def _await_frame(self) -> None:
        now_s = time.perf_counter()
        self._due_s = max(self._due_s + 1 / self.screen.refresh_hz, now_s)
        time.sleep(self._due_s - now_s)
