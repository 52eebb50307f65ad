"""Words for the operator at the foot of the test screen, for when it hides the terminal."""

from store.types.messages import Message
from store.types.scene import BLACK, WHITE, Scene, Words
from store.types.screen import Screen

HEIGHT_SHARE = 0.028  # of the screen's height
DROP_SHARE = 0.42  # below the centre
DARK_BACKGROUND = 0.2


def captioned(scene: Scene, text: Message | str, screen: Screen) -> Scene:
    caption = Words(
        (0.0, screen.cm_to_deg(-DROP_SHARE * screen.height_cm)),
        screen.cm_to_deg(HEIGHT_SHARE * screen.height_cm),
        text,
        WHITE if scene.background < DARK_BACKGROUND else BLACK,
    )
    return scene._replace(items=(*scene.items, caption))
