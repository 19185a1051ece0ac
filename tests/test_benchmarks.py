"""The benchmarks measure what they say that they do."""

import pytest

from benchmarks import notes
from benchmarks.measure import Cost, Row
from benchmarks.processes import python
from studycli.notes.loaded import load


def test_the_generated_notes_are_read_as_written(tmp_path):
    sides = notes.cards(70)
    loaded = load([notes.write_callouts(tmp_path / "notes", sides, per_file=30)])
    assert ([(card.front, card.back) for card in loaded.cards], loaded.warnings) == (sides, [])


@pytest.mark.parametrize("code", ["print('other')", "print('done'); raise SystemExit(1)"])
def test_a_program_that_fails_gives_no_figure(code):
    with pytest.raises(SystemExit, match="failed"):
        python("-c", code, cpu=False, expected="done")


@pytest.mark.parametrize(("ours", "holds"), [(Cost(3, 900), True), (Cost(3.1, 900), False), (Cost(3, 1100), False)])
def test_a_row_holds_only_within_both_limits(ours, holds):
    assert Row("work", ours, Cost(1), max_ratio=3, max_megabytes=1000).holds is holds
