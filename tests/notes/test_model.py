"""Siblings, ids, schedules, decks and tags."""

from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from studycli.deck import Deletion, StartingSchedule, note_id
from studycli.source import Span


def ids(loaded):
    return [card.id for card in loaded.cards]


@pytest.mark.parametrize(("before", "after"), [("q::a", "q:::a"), ("==a== b", "==a== ==b==")])
def test_a_card_keeps_its_id_when_it_gains_a_sibling(read, before, after):
    (note,) = read(before, "spaced").notes
    assert ids(read(before, "spaced")) == [f"{note.id}-1"]
    assert ids(read(after, "spaced")) == [f"{note.id}-1", f"{note.id}-2"]


def test_deletions_are_data(read):
    (note,) = read("{{c3::[[x|a]] ${{c1::b::h}}$}}").notes
    assert note.cloze.text == "a $b$"
    assert note.cloze.deletions == (Deletion(3, Span(0, 5), nested=(Deletion(1, Span(3, 4), "h", in_maths=True),)),)
    assert [card.number for card in note.cards] == [1, 3]


def test_renaming_a_note_renames_its_cards(read):
    loaded = read("q:::a\nr::b", "spaced")
    first, second = (note.id for note in loaded.notes)
    loaded.replace_notes({first: replace(loaded.notes[0], id="old")})
    assert ids(loaded) == ["old-1", "old-2", f"{second}-1"]
    with pytest.raises(ValueError, match="share an id"):
        loaded.replace_notes({second: replace(loaded.notes[1], id="old")})


def test_our_written_id_goes_before_the_plugins(read):
    notes = read("q::a\n<!--ID: 17-->\n\nr::b <!--studycli abc-->\n<!--ID: 18-->\n\ns::c").notes
    assert [(note.id, note.id_is_written, note.is_synced) for note in notes] == [
        ("17", True, True),
        ("abc", True, True),
        (note_id("notes", "s"), False, False),
    ]


def test_a_copy_above_a_pinned_card_does_not_take_its_id(read):
    own = note_id("notes", "q")
    loaded = read(f"r::b %%studycli {own}%%\nq::copy\nq::a %%studycli {own}%%", "spaced")
    assert [note.id for note in loaded.notes] == [note_id("notes", "r"), note_id("notes", "q", 1), own]
    assert [warning.message.split(";")[0] for warning in loaded.warnings] == [
        "the same id as at notes.md:3",
        "the same question as at notes.md:3",
    ]


def test_each_sibling_starts_from_its_own_schedule(read):
    fsrs = "fsrs,2031-03-09T08:00:00.000Z,8,8.5,2.25,2,3,1,0,2031-03-01T08:00:00.000Z"
    due = datetime(2031, 3, 9, 8, tzinfo=UTC)
    cards = read(f"==a== ==b== ==c== ==d==\n<!--SR:!2031-01-05,4,270!2000-01-01,1,250!{fsrs}-->").cards
    assert [card.schedule for card in cards] == [
        StartingSchedule(date(2031, 1, 5), 4, ease=270),
        None,
        StartingSchedule(due.date(), 8, None, 8.5, 2.25, 2, datetime(2031, 3, 1, 8, tzinfo=UTC), 1, due),
        None,
    ]


@pytest.mark.parametrize(
    ("text", "decks"),
    [
        ("q::a\n\n#flashcards", ["notes"]),
        ("q::a\n#flashcards/x/y\nr::b\n\n## T #flashcards/z\ns::c", ["flashcards::x::y"] * 2 + ["flashcards::z"]),
        ("#flashcards/x\n#flashcards/y q::a\nr::b", ["flashcards::y", "flashcards::x"]),
        ("---\ntags: [flashcards/x]\n---\nq::a", ["flashcards::x"]),
        ("---\nTARGET DECK: A::B\n---\nq::a", ["A::B"]),
        ("TARGET DECK: [[A]] <!-- c -->\nq::a", ["A"]),
        ("%%\nTARGET DECK: A\n%%\nq::a", ["A"]),
        ('---\nname = "A B"\n---\nQ: q\nA: a', ["A B"]),
        ("---\nname: Ada\n---\nQ: q\nA: a", ["notes"]),
    ],
)
def test_decks(read, text, decks):
    cards = read(text).cards
    assert [card.deck for card in cards] == decks
    assert not any("#" in card.front + (card.section or "") for card in cards)


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("FILE TAGS: f\nSTART\nBasic\nq #t/ü\nBack: it's #1 `#no` $\\#no$ [[a#no]]\nTags: x y\nEND", "f t/ü x y"),
        ("STARTI [Basic] q Back: a Tags: x y ENDI", "x y"),
        ("q #card #x\na\nTags: y", "x y"),
        ("#flashcards/a #flashcards/b #x\nq::a", "x flashcards/b"),
    ],
)
def test_tags(read, text, tags):
    assert [card.tags for card in read(text).cards] == [tuple(tags.split())]
