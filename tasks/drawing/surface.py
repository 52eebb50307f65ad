"""The operating system's full-screen window, and the keys pressed in it."""

import sys

import pyglet
from pyglet import gl
from pyglet.display.base import Screen as Monitor
from pyglet.gl.lib import MissingFunctionException
from pyglet.graphics.shader import ShaderException
from pyglet.window import NoSuchConfigException, key

from store.types.keys import DIGITS, Control
from store.types.messages import UserError

if sys.platform == "linux":
    from pyglet.display.xlib import NoSuchDisplayException
else:
    from pyglet.window import NoSuchDisplayException

PREVIEW_PX = (960, 540)
KEY_NAMES: dict[int, str] = {
    symbol: name
    for name, symbols in {
        "left": (key.LEFT, key.NUM_LEFT),
        "right": (key.RIGHT, key.NUM_RIGHT),
        "up": (key.UP, key.NUM_UP),
        "down": (key.DOWN, key.NUM_DOWN),
        "space": (key.SPACE,),
        Control.GO: (key.ENTER, key.NUM_ENTER),
        Control.PAUSE: (key.P,),
        Control.REPEAT: (key.R,),
        Control.SKIP: (key.N,),
        Control.STOP: (key.ESCAPE,),
    }.items()
    for symbol in symbols
}


def choose_monitor(number: int | None) -> tuple[Monitor, bool]:
    """The monitor to draw on, and whether it is the main one, where the operator's terminal is."""
    try:
        display = pyglet.display.get_display()
    except NoSuchDisplayException as error:
        raise UserError("There is no screen to draw on, so start the kiosk from the desktop.") from error
    main = display.get_default_screen()
    # A mirror of the main monitor is not another one.
    monitors = [main, *(each for each in display.get_screens() if (each.x, each.y) != (main.x, main.y))]
    if number is None:
        number = min(2, len(monitors))
    if not 1 <= number <= len(monitors):
        raise UserError(
            "Screen {number} is not connected, so plug it in or change display.screen in kiosk.toml.",
            number=number,
        )
    return monitors[number - 1], number == 1


class Surface:
    def __init__(self, monitor: Monitor, *, preview: bool = False) -> None:
        # Left to itself, a driver may choose 16-bit colour.
        config = gl.Config(double_buffer=True, red_size=8, green_size=8, blue_size=8)  # type: ignore[abstract]
        try:
            self._window = pyglet.window.Window(
                *(PREVIEW_PX if preview else ()),
                caption="Fieldgaze",
                fullscreen=not preview,
                screen=monitor,
                config=config,
                vsync=True,
            )
        except (
            NoSuchConfigException,
            gl.ContextException,
            MissingFunctionException,
            ShaderException,
        ) as error:
            raise UserError("OpenGL 3.3 is missing, so install this computer's graphics driver.") from error
        self._window.set_mouse_visible(preview)
        self._window.push_handlers(self)
        self._keys: list[str] = []
        self.damaged = True  # what was last drawn may no longer be on the glass

    @property
    def size_px(self) -> tuple[int, int]:
        """In real pixels. A scaled desktop reports fewer."""
        width_px, height_px = self._window.get_framebuffer_size()
        return width_px, height_px

    def activate(self) -> None:
        self._window.activate()

    def flip(self) -> None:
        """Return only when the frame has been handed to the screen."""
        self._window.flip()
        # Drivers queue the swap; they wait for it only when the new back buffer is touched.
        gl.glEnable(gl.GL_SCISSOR_TEST)
        gl.glScissor(0, 0, 1, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glDisable(gl.GL_SCISSOR_TEST)
        gl.glFinish()
        self.damaged = False

    def keys(self) -> list[str]:
        self._window.dispatch_events()
        pressed, self._keys = self._keys, []
        return pressed

    def close(self) -> None:
        self._window.close()

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        if symbol in KEY_NAMES:
            self._keys.append(KEY_NAMES[symbol])
        return pyglet.event.EVENT_HANDLED

    def on_text(self, text: str) -> None:
        """Digits come as text, which finds them on the keypad and in every keyboard layout."""
        if text in DIGITS:
            self._keys.append(text)

    def on_close(self) -> bool:
        self._keys.append(Control.STOP)
        return pyglet.event.EVENT_HANDLED

    def on_expose(self) -> None:
        self.damaged = True
