"""The visual-field battery: following a faint blob, one eye at a time."""
