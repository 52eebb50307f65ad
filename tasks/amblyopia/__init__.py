"""The amblyopia battery: counting animals, gratings and pursuit."""
