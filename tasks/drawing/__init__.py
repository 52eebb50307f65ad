"""Everything that touches OpenGL, the keyboard and the speaker. `tasks.window` is the way in."""
