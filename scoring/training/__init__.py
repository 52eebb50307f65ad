"""Learning and judging models. The only part of the kiosk that imports scikit-learn."""
