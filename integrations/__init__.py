"""Everything outside the process: the host, chat platforms, sources, models and plugins."""
