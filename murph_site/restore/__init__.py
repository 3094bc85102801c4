"""Going back to a backup, and keeping what must outlast one."""
