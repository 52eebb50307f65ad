"""What the person sees: seeded task logic, and one window that draws it."""
