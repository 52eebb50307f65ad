"""The measures of the attention battery (Liu et al. 2024)."""
