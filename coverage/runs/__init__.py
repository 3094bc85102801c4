"""A run's record: its timeline, its outcome and its retry."""
