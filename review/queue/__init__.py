"""Drafts that wait for a person, and what people decide about them."""
