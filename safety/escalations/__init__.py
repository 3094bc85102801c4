"""Cases that wait for a decision by a reviewer, the model or the deadline."""
