"""Anki's decks: packages, collections, CrowdAnki's JSON and the text export."""
