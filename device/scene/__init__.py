"""What the scene camera tells: markers, its lens, where the screen is, and how late it sees."""
