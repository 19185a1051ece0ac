"""No comment swallows a card unnoticed."""

from itertools import product

import pytest

from studycli.checker.document import check_document
from studycli.checker.strict import HIDDEN_CARD, shortfalls

WRONG, RIGHT = "$6 + 7 = 14$", "$6 + 7 = 13$"
SPACED, DECK = "#flashcards\n\n", "TARGET DECK: Sums\n\n"
# What a file starts with, a card, and the dialect to ask for.
FORMS = {
    "callout": ("", "> [!question] {q}\n> {a}", None),
    "block": ("", "START\nBasic\n{q}\nBack: {a}\nEND", None),
    "inline block": ("", "STARTI [Basic] {q} Back: {a} ENDI", None),
    "qa": ("", "Q: {q}\nA: {a}", None),
    "brackets": ("", "C: [{q}] {a}", None),
    "suffix": ("", "{q} #card\n{a}", None),
    "anki cloze": ("", "{{{{c1::{q}}}}} {a}", None),
    "separator": ("", "{q}\n?\n{a}", None),
    "one line": (SPACED, "{q}::{a}", None),
    "one line in a deck": (DECK, "{q}::{a}", None),
    "pinned": (SPACED, "{q}::{a} %%studycli {q[5]}1%%", None),
    "highlight": (SPACED, "=={q}== {a}", None),
    "plain": (DECK, "{q}\n\n{a}", None),
    "headings": ("", "## {q}\n\n{a}", "headings"),
}
MARKS = ["%%", "%% later", "See %%", "In R, 7 %% 2 is one."]


def notes(form, before, after, answer=WRONG):
    head, card, _ = FORMS[form]
    first, middle, last = (card.format(q=f"What {n}?", a=a) for n, a in zip("xyz", (RIGHT, answer, RIGHT), strict=True))
    return head + "\n\n".join([first, before, middle, after, last])


def gate(loaded):
    """What is refuted, and the shortfalls."""
    claims = check_document(loaded.documents[0]).claims
    return [claim.latex for claim in claims if claim.is_refuted], shortfalls(loaded.documents, claims, {})


@pytest.mark.parametrize("form", FORMS)
def test_a_wrong_card_between_two_marks_is_refuted_or_reported(read, form):
    for before, after in product([*MARKS, "%% given $k = 2$", "Or %% waive: unclosed"], [*MARKS, "%% a remark %%"]):
        refuted, short = gate(read(notes(form, before, after), FORMS[form][2]))
        assert refuted == [WRONG[1:-1]] or any(each.reason == HIDDEN_CARD or "given" in before for each in short), (
            before,
            after,
        )


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("before", "after"), [(MARKS[2], "%%"), ("%%", MARKS[3]), (MARKS[3], "%% a remark %%")])
def test_cards_between_marks_within_text_are_read(read, form, before, after):
    loaded = read(notes(form, before, after), FORMS[form][2])
    assert (len(loaded.cards), loaded.warnings) == (3, [])
    assert not any("remark" in card.back for card in loaded.cards)


@pytest.mark.parametrize("form", FORMS)
def test_a_mark_in_one_answer_does_not_pair_with_one_in_another(read, form):
    head, card, dialect = FORMS[form]
    answers = {"x": "7 %% 2", "y": WRONG, "z": "9 %% 4"}
    loaded = read(head + "\n\n".join(card.format(q=f"What {n}?", a=a) for n, a in answers.items()), dialect)
    assert [card.back.endswith(a) for card, a in zip(loaded.cards, answers.values(), strict=True)] == [True] * 3


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("opener", "closer"), [("%%", "%%"), ("<!--", "-->"), ("%%\n<!--", "-->\n%%")])
def test_a_comment_around_a_card_is_reported_unless_waived(read, form, opener, closer):
    text = notes(form, opener, closer)
    loaded, line = read(text, FORMS[form][2]), text.count("\n", 0, text.index(f"\n\n{opener}")) + 3
    assert len(loaded.cards) == 2
    assert [(each.line, "holds a card" in each.message) for each in loaded.warnings] == [(line, True)]
    assert [(each.line, each.card, each.reason) for each in gate(loaded)[1]] == [(line, None, HIDDEN_CARD)]

    waived = read(
        notes(form, opener.replace("%%", "%% waive: a draft").replace("--", "-- waive: so"), closer), FORMS[form][2]
    )
    assert (len(waived.cards), waived.warnings, gate(waived)) == (2, [], ([], []))
    assert check_document(waived.documents[0]).warnings == []


def test_a_waiver_for_hidden_cards_covers_no_other(read):
    loaded = read(f"%% waive: a draft\nQ: q\nA: {RIGHT}\n%%\n\nQ: r\nA: {WRONG}")
    assert gate(loaded)[0] == [WRONG[1:-1]]


def test_a_waiver_for_hidden_cards_needs_a_reason(read):
    assert [each.reason for each in gate(read(f"%% waive:\nQ: q\nA: {WRONG}\n%%"))[1]] == [HIDDEN_CARD]


def test_a_hidden_card_without_maths_is_only_warned_of(read):
    loaded = read(f"{SPACED}%% dog::Hund %%")
    assert (len(loaded.warnings), gate(loaded)) == (1, ([], []))


@pytest.mark.parametrize(
    "comment",
    [
        "%% is $x = 2$ right? %%",
        "<!-- Q: ask in class -->",
        "%%\nTo do:\n\n- more on $e^x$\n%%",
        "<!-- solve $x + 1 = 3$\n\n$x > 0$ -->",
        "%%\nSolve $x + 1 = 3$\n\n$x > 0$\n%%",
        "%% waive: what else? %%",
        "%%studycli 12ab%%",
        "<!--ID: 17-->",
    ],
)
@pytest.mark.parametrize("form", ["qa", "one line", "plain"])
def test_other_comments_get_no_warning(read, form, comment):
    head, card, _ = FORMS[form]
    loaded = read(f"{head}{card.format(q='Why?', a='So.')}\n{comment}\n\n{card.format(q='How?', a='Thus.')}")
    assert ([card.back for card in loaded.cards], loaded.warnings) == (["So.", "Thus."], [])


def test_a_remark_of_several_paragraphs_may_start_within_a_line(read):
    assert read("Q: q\nA: a %% one\n\ntwo %%\nb").cards[0].back == "a\nb"


def test_the_gate_fails_on_a_hidden_card(studycli, tmp_path):
    (tmp_path / "sums.md").write_text(notes("callout", "%%", "%%"))
    assert studycli("check", "sums.md").returncode == 0
    result = studycli("check", "--strict", "sums.md")
    assert result.returncode == 1 and "sums.md:4: strict: this comment hides a card" in result.stdout
