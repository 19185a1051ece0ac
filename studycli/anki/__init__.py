"""Export to Anki."""
