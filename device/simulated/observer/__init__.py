"""The parts of a simulated person: body, sight, eye movements and answers."""
