"""Review history and export records, in one SQLite file."""
