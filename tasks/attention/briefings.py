"""Instructions in pictures, for a child who cannot read: each panel is a small screen, and a child at it."""

from store.types.messages import say
from store.types.scene import WHITE, Box, Cross, Item, Picture, Scene
from tasks.script import Briefing

LEFT_DEG, RIGHT_DEG = -9.0, 9.0
SCREEN_Y_DEG, CHILD_Y_DEG = 4.0, -4.0
SIDE_DEG = 5.0


def _panel(x_deg: float, star: int, looks: int, badge: str) -> tuple[Item, ...]:
    """`star` and `looks` are -1 for the left, 1 for the right, and 0 for the centre."""
    face, arrow = {
        -1: ("child-left", "arrow-left"),
        0: ("child", "arrow-up"),
        1: ("child-right", "arrow-right"),
    }[looks]
    pointer_at = (x_deg + looks * SIDE_DEG / 2.6, SCREEN_Y_DEG - 2.0 * (looks == 0))
    return (
        Box((x_deg, SCREEN_Y_DEG), 15.4, 7.4, (0.04, 0.04, 0.05)),
        Box((x_deg, SCREEN_Y_DEG), 14.8, 6.8, (0.36, 0.38, 0.42)),
        Cross((x_deg, SCREEN_Y_DEG)),
        Picture((x_deg + star * SIDE_DEG, SCREEN_Y_DEG), 3.6, "star"),
        Picture(pointer_at, 2.2, arrow),
        Picture((x_deg, CHILD_Y_DEG), 7.0, face),
        Picture((x_deg + 5.6, CHILD_Y_DEG), 3.4, badge),
    )


PROSACCADE = Briefing(
    say("Look at the star"),
    say("Say: Look at the cross. When the star comes, look at it as fast as you can."),
    Scene((*_panel(LEFT_DEG, -1, -1, "tick"), *_panel(RIGHT_DEG, 1, 1, "tick"))),
)
ANTISACCADE = Briefing(
    say("Look away from the star"),
    say("Say: Do not look at the star. Look just as far to the other side, until a white cross comes."),
    Scene(
        (
            *_panel(LEFT_DEG, 1, -1, "tick"),
            Cross((LEFT_DEG - SIDE_DEG, SCREEN_Y_DEG), 2.4, WHITE),
            *_panel(RIGHT_DEG, 1, 1, "no"),
        )
    ),
)
HEARING = Briefing(
    say("Listen for the beep"),
    say("Turn the sound up. Say: Press the long key each time you hear a beep, and only then."),
    Scene(
        (
            Picture((-8.0, 0.0), 8.0, "bell"),
            Picture((-1.0, 0.0), 3.0, "arrow-right"),
            Picture((8.0, -3.0), 12.0, "space-bar"),
            Picture((8.0, 1.2), 8.0, "hand"),
        )
    ),
)
DELAYED = Briefing(
    say("Wait for the beep"),
    say("Say: When the star comes, keep looking at the cross. Look at the star only after the beep."),
    Scene((*_panel(LEFT_DEG, 1, 0, "hourglass"), *_panel(RIGHT_DEG, 1, 1, "bell"))),
)
