"""Guided set-up. The admin's pages and `murph setup` both call these steps; each tests before it saves."""
