"""Flashcards from maths-heavy notes, with the maths proof-read."""

__version__ = "0.1.0"
