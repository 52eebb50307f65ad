"""The sound cue."""

from pyglet.media import Player, StaticSource, get_audio_driver
from pyglet.media.drivers.silent.adaptation import SilentDriver
from pyglet.media.synthesis import ADSREnvelope, Sine

PITCH_HZ = 1000
LENGTH_S = 0.2
RAMP_S = 0.005  # against clicks


class Beeper:
    def __init__(self) -> None:
        # Without a sound device pyglet plays to a silent driver, and says nothing.
        self.audible = not isinstance(get_audio_driver(), SilentDriver)  # type: ignore[no-untyped-call]
        envelope = ADSREnvelope(RAMP_S, RAMP_S, RAMP_S, sustain_amplitude=0.7)
        self._tone = StaticSource(Sine(LENGTH_S, PITCH_HZ, envelope=envelope))
        self._player = Player()

    def beep(self) -> None:
        self._player.delete()
        self._player = Player()
        self._player.queue(self._tone)
        self._player.play()

    def close(self) -> None:
        self._player.delete()
