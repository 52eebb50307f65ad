"""Cameras in, readings out, through unplugging, stalls and swaps."""
