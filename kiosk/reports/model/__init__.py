"""The model report: one page for a clinician, and for whoever checks their work."""
