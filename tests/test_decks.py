"""The decks that ship with the project."""

from pathlib import Path

import pytest

from studycli.checker.document import check_document
from studycli.checker.strict import shortfalls
from studycli.notes.loaded import load
from studycli.notes.regions import RegionKind
from studycli.notes.scan import scan

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize("deck", sorted((ROOT / "decks").glob("*.md")), ids=lambda path: path.stem)
def test_a_deck_passes_with_no_waiver_and_no_comment_that_copies_a_formula(deck):
    (document,) = load([deck]).documents
    report = check_document(document)
    assert not report.warnings and not shortfalls([document], report.claims, report.open_answers)
    assert {claim.verdict.value for claim in report.claims} == {"verified", "stated"}
    text, regions = document.scan.text, document.scan.regions
    comments = [region.inner.of(text) for region in regions if region.kind is RegionKind.COMMENT]
    hidden = {formula.inner.of(comment) for comment in comments for formula in scan(comment).regions}
    tested = {claim.latex for claim in report.claims if claim.kind == "link" and claim.verdict == "verified"}
    tested -= {claim.latex for claim in report.claims if claim.reference}
    assert hidden.isdisjoint(tested) and not any("restated" in claim.reason for claim in report.claims)
