"""The hospital's screens, and the laptop's side of sync."""
