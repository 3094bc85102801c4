"""Scores a team's own questions, before it trusts Murph with them."""
