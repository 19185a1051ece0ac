"""Everything that is shown: reports, the quiz screen, formulas for the terminal."""
