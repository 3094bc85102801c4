"""Step 6: code checks a draft against the evidence of its own run."""
