"""Outgoing webhooks, signed to Standard Webhooks."""
