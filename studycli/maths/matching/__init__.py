"""Compare a formula with a reference, up to renaming and rearranging."""
