"""A run from its claim to its action, steps 2 to 8."""
