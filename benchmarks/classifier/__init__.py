"""Trains, calibrates and measures Murphy's local classifier. See docs/classifier.md."""
