"""Finds what is wrong with an installation, and says the fix. It leaves the fixing to a person."""
