"""Plain text: its words, and the secrets in it."""
