"""Transactions, and queries that are compiled once."""
