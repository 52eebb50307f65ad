"""Runs and grades a battery, with or without a terminal."""
