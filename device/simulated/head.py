"""Where a simulated head and its eyes point. Axes are the screen's: right, up, and towards the person."""

import cv2
import numpy as np

from device.simulated.pose import Pose
from store.types.arrays import Floats
from store.types.recording import Eye
from store.types.screen import Screen


def rotation(yaw_deg: float, pitch_deg: float, roll_deg: float) -> Floats:
    """Of something that faces along -z; yaw is to its right and pitch is up."""
    return np.asarray(cv2.Rodrigues(np.radians([pitch_deg, -yaw_deg, -roll_deg]))[0], float)


def brow_cm(pose: Pose, screen: Screen) -> Floats:
    """The point between the eyes."""
    return np.add(pose.head_cm, (0, 0, screen.distance_cm))


def eye_direction(pose: Pose, side: Eye, eye_gap_cm: float, screen: Screen) -> Floats:
    """A unit vector in the head's own axes."""
    eye = pose.eye(side)
    aim_cm = np.array([screen.deg_to_cm(eye.x_deg), screen.deg_to_cm(eye.y_deg), 0])
    ray: Floats = (aim_cm - brow_cm(pose, screen)) @ rotation(*pose.head_deg)
    ray[0] -= eye_gap_cm / 2 * (1 if side is Eye.RIGHT else -1)
    return ray / float(np.linalg.norm(ray))
