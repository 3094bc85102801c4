"""Turns a chat message into an outcome."""
