"""What to ask, and when to ask it again."""
