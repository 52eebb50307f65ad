"""Frozen models: plain arrays and a manifest, used without scikit-learn."""
