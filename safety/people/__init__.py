"""A person's record: their recent messages, strikes, bans and notices."""
