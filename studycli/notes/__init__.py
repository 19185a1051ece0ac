"""Notes to cards: finding files, scanning Markdown and reading dialects."""
