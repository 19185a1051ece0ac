"""What a learner types: it is translated into LaTeX, and then read as an answer."""
