"""Step 5: a proposed action, with a quote behind each claim."""
