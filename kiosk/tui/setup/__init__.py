"""The equipment check, as the operator follows it in the terminal."""
