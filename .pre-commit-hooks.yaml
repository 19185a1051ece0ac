- id: studycli
  name: studycli check
  description: Proof-read the maths in notes and flashcards.
  entry: studycli check
  language: python
  files: (?i)\.(md|markdown|txt)$
  # It uses all the cores itself, and prints one summary.
  require_serial: true
