"""Patterns of harmful words: their approval and their back-test."""
