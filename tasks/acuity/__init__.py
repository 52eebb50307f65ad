"""Letter acuity, which needs no headset."""
