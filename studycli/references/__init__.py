"""What formulas are compared with: the library of named results, and the user's own notes."""
