"""The measures of the amblyopia battery (Song et al. 2026)."""
