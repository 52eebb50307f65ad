"""The path of one person, from warning signs to slip."""
