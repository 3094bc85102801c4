"""Step 1: from a chat event to a stored message and its run."""
