"""Django's SQLite backend, with a pool for the threads that mostly wait."""
