"""Documents as Murph reads them, and the passages that they are cut into."""
