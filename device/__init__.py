"""Frames in, gaze out."""
