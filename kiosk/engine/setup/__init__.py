"""The equipment check, which runs in a process of its own with the window and the cameras."""
