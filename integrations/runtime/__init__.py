"""A snapshot of the configuration with all that it connects, and changes to it."""
