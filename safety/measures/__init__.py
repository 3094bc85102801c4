"""What can be computed from a message and its scores, with no database."""
