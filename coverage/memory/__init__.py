"""What Murph remembers of a workspace and of a thread. It is context for a model, and never evidence."""
