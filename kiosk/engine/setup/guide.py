"""Speaks to the operator in the window and in the terminal at once, since either may be out of sight."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from kiosk.engine.captions import captioned
from kiosk.engine.displays import Display
from kiosk.engine.setup.report import Prompt
from kiosk.i18n import _
from store.types.keys import Control
from store.types.messages import Message, say
from store.types.scene import Scene

GO_ON = {Control.GO.value: say("Go on")}
YES_OR_NO = {Control.GO.value: say("Yes"), Control.SKIP.value: say("No")}
ARROW_STEPS = {"left": -1, "right": 1, "down": -10, "up": 10}
BLANK = Scene()


class Stopped(Exception):
    pass


class Guide:
    def __init__(
        self, display: Display, tell: Callable[[Prompt], object], terminal_keys: Callable[[], Sequence[str]]
    ) -> None:
        self.screen = display.screen
        self._display, self._tell, self._terminal_keys = display, tell, terminal_keys

    def ticks(self, text: Message, scene: Scene, duration_s: float) -> Iterator[float]:
        """Show a scene for a time, giving each flip's time."""
        prompt = Prompt(text)
        self._tell(prompt)
        shown, end_s = self._captioned(scene, prompt), self._display.next_flip_s() + duration_s
        while self._display.next_flip_s() < end_s:
            yield self._display.show(shown)
            self._keys()

    def wait(self, text: Message, scene: Scene = BLANK) -> None:
        self._ask(Prompt(text, GO_ON), lambda steps: scene)

    def confirm(self, text: Message, scene: Scene = BLANK) -> bool:
        return self._ask(Prompt(text, YES_OR_NO), lambda steps: scene)[0] == Control.GO

    def adjust(self, text: Message, scene_at: Callable[[int], Scene], reach: range) -> int:
        """The number of steps, within `reach`, at which the operator left the arrow keys."""
        return self._ask(Prompt(text, GO_ON), scene_at, reach)[1]

    def _ask(
        self, prompt: Prompt, scene_at: Callable[[int], Scene], reach: range = range(1)
    ) -> tuple[str, int]:
        self._keys()  # a key pressed before the question does not answer it
        self._tell(prompt)
        shown = cache(lambda steps: self._captioned(scene_at(steps), prompt))
        steps = 0
        while True:
            self._display.show(shown(steps))
            for key in self._keys():
                if key in prompt.keys:
                    return key, steps
                steps = min(max(steps + ARROW_STEPS.get(key, 0), reach[0]), reach[-1])

    def _keys(self) -> list[str]:
        keys = [*self._display.keys(), *self._terminal_keys()]
        if Control.STOP in keys:
            raise Stopped
        return keys

    def _captioned(self, scene: Scene, prompt: Prompt) -> Scene:
        hints = (f"[{key.title()}:\u00a0{_(label)}]" for key, label in prompt.keys.items())
        return captioned(scene, " ".join([_(prompt.text), *hints]), self.screen)
