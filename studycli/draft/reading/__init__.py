"""From the text of a lecture to its sentences and formulas, with what the rules need of English."""
