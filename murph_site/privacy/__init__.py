"""Forgetting: what is past its retention limit, and what one person wrote."""
