"""Chat platforms. An adapter is handed a callback for events, and knows nothing of sessions."""
