"""Where evidence comes from. Each module here adds one kind of source."""
