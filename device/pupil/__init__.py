"""Finds the pupil in a grey picture of one eye."""
