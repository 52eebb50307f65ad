"""What is on the screen for one frame. The window draws it and the simulated person reacts to it.

Positions and sizes are degrees. Luminance is linear, from 0 (black) to 1 (the screen's white).
These are named tuples because a cohort builds millions of them.
"""

from enum import Enum, auto
from typing import NamedTuple

from store.types.arrays import Image
from store.types.messages import Message
from store.types.screen import Point

Colour = tuple[float, float, float]  # linear red, green, blue
BLACK: Colour = (0.0, 0.0, 0.0)
WHITE: Colour = (1.0, 1.0, 1.0)
CENTRE: Point = (0.0, 0.0)


class Dot(NamedTuple):
    at: Point
    diameter_deg: float
    colour: Colour = BLACK


class Cross(NamedTuple):
    at: Point = CENTRE
    size_deg: float = 0.8
    colour: Colour = BLACK


class Box(NamedTuple):
    at: Point
    width_deg: float
    height_deg: float
    colour: Colour = BLACK


class Gabor(NamedTuple):
    at: Point
    diameter_deg: float
    cycles_per_deg: float
    orientation_deg: float  # of the stripes, anticlockwise from horizontal
    contrast: float  # Michelson
    phase_rad: float


class Blob(NamedTuple):
    at: Point
    fwhm_deg: float
    contrast: float  # Michelson, peak against background


class Picture(NamedTuple):
    at: Point
    size_deg: float
    name: str


class Optotype(NamedTuple):
    """A crowded acuity letter. `name` is the arrow key that answers it."""

    at: Point
    logmar: float
    name: str
    symbols: bool = False  # shapes to match, in place of the tumbling E


class Words(NamedTuple):
    at: Point
    height_deg: float
    text: Message | str
    colour: Colour = BLACK


Item = Dot | Cross | Box | Gabor | Blob | Picture | Optotype | Words


class Ask(Enum):
    """What the person has been told to do."""

    REST = auto()
    LOOK = auto()  # at the target, following it if it moves
    COUNT = auto()  # the pictures named `subject`, then press the digit
    NAME_ORIENTATION = auto()  # of the grating, with an arrow key
    NAME_OPTOTYPE = auto()
    LOOK_AWAY = auto()  # at the mirror image of the target
    WAIT_FOR_CUE = auto()  # keep to the centre until the sound, then look at the target
    PRESS_ON_CUE = auto()  # space, on hearing the sound


class Scene(NamedTuple):
    items: tuple[Item, ...] = ()
    ask: Ask = Ask.REST
    target: Point | None = None  # where the item that matters is; logged with every flip
    subject: str = ""
    background: float = 0.5
    cue: bool = False  # the sound starts on this frame


class Marker(NamedTuple):
    """An ArUco marker, in centimetres from the screen's centre. `cells` includes its black border."""

    id: int
    cells: Image
    x_cm: float
    y_cm: float
    size_cm: float
