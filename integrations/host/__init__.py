"""The host's own files. Nothing here needs Django, so the settings can read them."""
