"""Cards from prose."""
