"""One registry entry for each battery."""
