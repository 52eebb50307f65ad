"""Screens, commands, reports, settings and triage rules. Joins the other four packages."""
