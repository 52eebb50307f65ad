"""Three identical simulated cameras on a hub, which can be unplugged, stalled and swapped."""

import numpy as np

from device.capture.frames import Frame, Mode, Port
from device.markers import layout
from device.settings import EYE_ROLES, Role
from device.simulated.eye_camera import EyeCamera
from device.simulated.head import eye_direction
from device.simulated.pose import Pose
from device.simulated.scene_camera import SceneCamera
from store.types.arrays import Image
from store.types.recording import Eye
from store.types.screen import Screen

MODEL = "simulated camera"
QUARTER_TURNS = {Role.LEFT: 0, Role.RIGHT: 2, Role.SCENE: 0}  # a mirrored arm holds one camera upside down


class RenderedCamera:
    format = "GREY"

    def __init__(self) -> None:
        self.waiting: list[Frame] = []
        self.live = True

    def frames(self) -> list[Frame]:
        frames, self.waiting = self.waiting, []
        return frames

    def close(self) -> None:
        self.live = False


class RenderedHub:
    def __init__(self, screen: Screen, seed: int, eye_size_px: int = 192) -> None:
        self._screen = screen
        self._eye_gap_cm = np.random.default_rng(seed).uniform(5.2, 6.6)
        self._eyes = {role: EyeCamera(Eye(role), seed, eye_size_px) for role in EYE_ROLES}
        self.scene = SceneCamera(screen, layout(screen), seed)
        self.wiring = {role: Port(f"usb-{number}", MODEL) for number, role in enumerate(Role)}
        self.luminance = 0.5  # of the screen between the markers
        self.stalled: set[Role] = set()
        self._cameras: dict[Role, RenderedCamera] = {}

    def ports(self) -> list[Port]:
        return sorted(self.wiring.values())

    def open(self, port: Port, mode: Mode) -> RenderedCamera:
        role = next(role for role, wired in self.wiring.items() if wired == port)
        self._cameras[role] = RenderedCamera()
        return self._cameras[role]

    def unplug(self, role: Role) -> Port:
        self._cameras.pop(role, None)
        return self.wiring.pop(role)

    def expose(self, role: Role, time_s: float, pose: Pose) -> None:
        camera = self._cameras.get(role)
        if camera and camera.live and role not in self.stalled:
            camera.waiting.append(Frame(time_s, self.render(role, pose)))

    def render(self, role: Role, pose: Pose) -> Image:
        if role is Role.SCENE:
            return self.scene.render(pose, self.luminance)
        direction = eye_direction(pose, Eye(role), self._eye_gap_cm, self._screen)
        upright, _ = self._eyes[role].render(direction, pose.eye(Eye(role)), pose.slip_mm)
        return np.ascontiguousarray(np.rot90(upright, -QUARTER_TURNS[role]))
