"""One archive holds the database and the home's files."""
