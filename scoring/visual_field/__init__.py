"""The visual-field battery: how well each eye follows a faint blob (Soans et al. 2021)."""
