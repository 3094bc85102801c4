"""Step 5: the knowledge base of flagged conversations. Only a person's decision adds to it."""
