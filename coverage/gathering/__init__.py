"""Step 4: the evidence and the context for a draft."""
