"""Installing on a laptop that has no network."""
