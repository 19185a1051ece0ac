"""The LaTeX front end: tokens, then atoms as they are laid out, then statements, then trees."""
