"""Formulas for the terminal: atoms become boxes with baselines, which are broken into lines."""
