"""From pupil readings to gaze: calibration, validation and slip."""
