"""The log: one SQLite database."""
