name: Check the maths
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # Set the repository variable STUDYCLI to git+<the Git URL of studycli>@<a commit or tag>.
      - run: python -m pip install "$STUDYCLI"
        env:
          STUDYCLI: ${{ vars.STUDYCLI }}
      # Put your own folder of notes in place of decks.
      - run: studycli check decks --strict --format github
