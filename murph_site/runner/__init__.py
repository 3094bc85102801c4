"""Runs Murph's parts as threads of one process."""
