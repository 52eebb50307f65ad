"""The vocabulary that all packages share, on NumPy and the standard library alone."""
