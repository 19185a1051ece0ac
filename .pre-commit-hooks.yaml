- id: studycli
  name: studycli check
  description: Proof-read the maths in notes and flashcards.
  entry: studycli check --pre-commit
  language: python
  files: (?i)\.(md|markdown|txt|qmd|rmd|tex|ipynb)$|(^|/)preamble\.sty$
  # A macro file may be deleted, or be left out by the user's own `files`.
  always_run: true
  # It uses all the cores itself, and prints one summary.
  require_serial: true
