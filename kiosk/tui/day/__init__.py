"""A screening day: unlocking, the morning check, the queue, people, consent and closing."""
