"""Trains the adapter that teaches the English reranker to tell an answer from a near miss. See docs/quality.md."""
