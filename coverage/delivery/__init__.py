"""Step 9: everything that Murph posts, edits or deletes."""
