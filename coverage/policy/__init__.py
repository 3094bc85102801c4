"""Step 7: what Murph may do with a draft."""
