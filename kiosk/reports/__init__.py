"""Pages to print or to open in a browser."""
