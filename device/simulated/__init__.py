"""A simulated person, and the simulated headsets that they wear."""
