"""The attention battery: prosaccades, antisaccades and delayed saccades."""
