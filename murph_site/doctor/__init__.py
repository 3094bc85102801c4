"""Finds what is wrong with an installation, and says the mend. It changes nothing."""
