"""The measurements of the equipment check that need frames."""
