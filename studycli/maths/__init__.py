"""Shapes, evaluation, comparison and slips. Nothing here knows of notes or cards."""
