"""The live parts of the run page: the headset's pictures, and the trial in progress."""

from collections import deque

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content

from device.tracker import EyeView, HeadsetView
from kiosk.engine.conductor import MIN_TRACKED_SHARE
from kiosk.engine.updates import Live
from kiosk.i18n import _
from kiosk.tui.page import Text
from kiosk.tui.picture import PictureView
from store.types.arrays import Image
from store.types.scene import Blob, Cross, Dot, Gabor, Item, Optotype, Picture
from store.types.screen import Point, Screen

GAZE_MARK = "@"
TRAIL_LENGTH = 8
GLIMPSES_JUDGED = 30
GOOD_TRACKED_SHARE = 0.85


class Camera(Vertical):
    def __init__(self, title: str) -> None:
        super().__init__(classes="card")
        self.border_title = title

    def compose(self) -> ComposeResult:
        yield PictureView()
        yield Text()

    def show(self, picture: Image | None, marks: tuple[Point, ...], caption: str) -> None:
        self.query_one(PictureView).show(picture, marks)
        self.query_one(Text).show(caption if picture is not None else _("No picture"))

    def show_eye(self, eye: EyeView) -> None:
        marks = (eye.pupil[:2],) if eye.pupil else ()
        self.show(eye.picture, marks, _("Pupil found") if marks else _("No pupil"))


class FitMonitor(Vertical):
    def __init__(self, preparation: str) -> None:
        super().__init__()
        self._preparation = preparation
        # As the operator sees them, facing the person.
        self._right, self._left, self._scene = (
            Camera(_("Right eye")),
            Camera(_("Left eye")),
            Camera(_("Screen")),
        )
        self._advice = Text(_("Starting the cameras..."), id="advice")

    def compose(self) -> ComposeResult:
        yield Text(self._preparation, classes="muted")
        yield Horizontal(self._right, self._left, self._scene)
        yield self._advice

    def show(self, view: HeadsetView, markers_on_show: bool) -> None:
        self._right.show_eye(view.right)
        self._left.show_eye(view.left)
        caption = _("{found} of {all} markers", found=len(view.markers), all=view.markers_expected)
        if view.distance_cm:
            caption += f", {view.distance_cm:.0f} cm"
        self._scene.show(view.scene, view.markers, caption if markers_on_show else _("Checked next"))
        advice = view.advice if markers_on_show else view.eye_advice
        self._advice.show(f"! {_(advice)}" if advice else _("The fit is good. Press Enter."))
        self._advice.set_class(advice is None, "good")


class TrialMonitor(Vertical):
    def __init__(self, tracked: bool) -> None:
        super().__init__()
        self._tracked = tracked
        self._recent: deque[Point | None] = deque(maxlen=GLIMPSES_JUDGED)
        self._sketch, self._meters = Text(id="sketch", classes="card"), Text(id="meters")
        self._sketch.border_title = _("What the person sees")
        if tracked:
            self._sketch.border_subtitle = _("{mark} is where they look", mark=GAZE_MARK)

    def compose(self) -> ComposeResult:
        yield self._sketch
        yield self._meters

    def show(self, live: Live, screen: Screen, calibrated: bool) -> None:
        if calibrated:
            self._recent.append(live.gaze)
        else:
            self._recent.clear()
        marks = [(item.at, glyph, "") for item in live.scene.items if (glyph := _glyph(item))]
        marks += [(gaze, "·", "$primary") for gaze in list(self._recent)[-TRAIL_LENGTH:] if gaze]
        if live.gaze:
            marks.append((live.gaze, GAZE_MARK, "bold $accent"))
        self._sketch.update(_sketch(marks, screen, *self._sketch.content_size), layout=False)

        done = _("{done} of {all}", done=live.trials_done, all=live.trials_planned)
        meters = [(_("Progress"), live.trials_done / live.trials_planned, done)]
        if self._tracked and self._recent:
            share = 1 - self._recent.count(None) / len(self._recent)
            meters.append((_("Eyes seen"), share, _quality(share)))
        width = self.size.width // 2
        self._meters.update(Content("\n").join(_meter(*meter, width) for meter in meters), layout=False)


def _quality(tracked_share: float) -> str:
    if tracked_share >= GOOD_TRACKED_SHARE:
        word = _("good")
    else:
        word = _("fair") if tracked_share >= MIN_TRACKED_SHARE else _("poor")
    return f"{tracked_share:.0%} {word}"


def _meter(label: str, share: float, reading: str, width: int) -> Content:
    filled = round(share * width)
    padding = " " * (14 - Content(label).cell_length)
    return Content.assemble(
        f" {label}{padding}",
        ("█" * filled, "$primary"),
        ("░" * (width - filled), "$primary 40%"),
        f"  {reading}",
    )


def _glyph(item: Item) -> str:
    match item:
        case Dot() | Blob():
            return "o"
        case Cross():
            return "+"
        case Gabor():
            return 3 * "=/|\\"[round(item.orientation_deg / 45) % 4]
        case Picture():
            return "#"
        case Optotype():
            return "[?]"  # the operator does not need the answer, and so cannot give it away
    return ""


def _sketch(marks: list[tuple[Point, str, str]], screen: Screen, width: int, height: int) -> Content:
    half_width_deg, half_height_deg = screen.half_span_deg
    cells: list[list[tuple[str, str]]] = [[(" ", "")] * width for _row in range(height)]
    for (x_deg, y_deg), glyph, style in marks:
        row = int((1 - y_deg / half_height_deg) * height / 2)
        first = int((1 + x_deg / half_width_deg) * width / 2) - len(glyph) // 2
        for column, character in enumerate(glyph, first):
            if 0 <= row < height and 0 <= column < width:
                cells[row][column] = (character, style)
    return Content("\n").join(Content.assemble(*row) for row in cells)
