"""The ways to ask: of a box or a term, and of a formula by the library, by its author's name for it, or by a gap."""
