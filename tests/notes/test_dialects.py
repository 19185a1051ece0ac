"""The cards that each dialect reads."""

import pytest
from dialect_examples import DUE, EXAMPLES, SR, block


def sides(loaded):
    return [(card.front, card.back) for card in loaded.cards]


@pytest.mark.parametrize(("text", "expected"), EXAMPLES.values(), ids=EXAMPLES)
def test_examples(read, text, expected):
    loaded = read(text)
    assert (sides(loaded), loaded.warnings) == (expected, [])


@pytest.mark.parametrize("space", [" ", "\t", "\u00a0 "])
def test_trailing_spaces_change_nothing(read, space):
    for text, expected in EXAMPLES.values():
        assert sides(read(text.replace("\n", f"{space}\n") + space)) == expected


def test_no_break_spaces_change_nothing(read):
    for text, expected in EXAMPLES.values():
        assert sides(read(text.replace(" ", "\u00a0"))) == expected


@pytest.mark.parametrize("mark", ["%%", "$$", "$", "`"])
def test_a_delimiter_left_open_stays_in_its_block(read, mark):
    text = block("Basic", "q", f"Back: 7 {mark}2") + block("Basic", "r", f"Back: 9{mark} 2")
    assert sides(read(text)) == [("q", f"7 {mark}2"), ("r", f"9{mark} 2")]


def test_headings_are_cards_only_on_request(read):
    text = "# Sums\nIntro\n## q ##\n\na\n### More\nb\n# Roots\n## C#\n```\n## no\n```"
    assert read(text).cards == []
    assert [(card.deck, card.front, card.back) for card in read(text, "headings").cards] == [
        ("Sums", "q", "a\n### More\nb"),
        ("Roots", "C#", "```\n## no\n```"),
    ]


@pytest.mark.parametrize("comment", ["<!-- given\n$x = 1$\n\nQ: no\n?\n-->", "%% expect\n\n$$y$$ a::b\n%%"])
@pytest.mark.parametrize(
    ("template", "dialect"),
    [
        ("> [!question] q?\n> a\n@\n> b\n@", None),
        ("START\nBasic\nq?\nBack: a\n@\nb\n@\nEND\n@", None),
        ("q?\n@\n?\na\n@\nb\n@", "spaced"),
        ("Q: q?\n@\nA: a\n@\nb\n@", None),
        ("q? #card\n@\na\n@\nb\n@", None),
        ("## q?\n@\na\n@\nb\n@", "headings"),
        ("q?\n\na\n@\nb\n@", "plain"),
    ],
)
def test_a_comment_is_unseen_and_belongs_to_the_card_above(read, template, dialect, comment):
    text = template.replace("@", comment)
    (card,) = read(f"{text}\n\n{comment}\n", dialect).cards
    assert (card.front, card.back, tuple(card.span)) == ("q?", "a\nb", (0, len(text)))


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("START\nBasic\nq\n\n" + block("Basic", "r", "Back: b"), "1: this `START` has no `END`"),
        ("\n" + block("Basic", "q", "back a"), "2: this card has no answer"),
        (block("Basic", "Back: a"), "1: this card has no question"),
        (block("Front: q", "Back: a"), "1: this card has no note type"),
        (block("q?", "Back: a"), "1: this card has no note type"),
        ("q::a\n#flashcards/x\n\nr::b\n#flashcards/y", "5: a deck tag holds for the cards below it"),
        (block("Cloze", "text"), "1: this card has no deletion"),
        ("STARTI [Basic] q Back: a", "1: this `STARTI` has no `ENDI`"),
        ("q #fc\na\n<!--ID: 17-->", "3: this Anki id is on no card"),
        ("q;;a\n<!--SR:!2031-01-05,4,270-->", "2: this review schedule is on no card"),
        ("q::a <!--SR:!Thu Okt 07 2032,4,270-->", "1: this review schedule cannot be read"),
        ("q::a <!--SR:!soon-->", "1: this review schedule cannot be read"),
        ("%%ANKI\nBasic\nq\n<!--ID: 17-->\nEND%%", "1: this comment holds a card"),
        (SR + "q::a\n%% r::b\ns::c %%", "4: this comment holds a card"),
        ("<!-- {{c1::a}} -->", "1: this comment holds a card"),
        ("Q: q\n\nQ: r\nA: b", "1: this card has no answer"),
        ("C: nothing", "1: this `C:` has no deletion"),
        ("TARGET DECK: A\nCall Vec::new for one.\n\nQ: q\nA: a", "2: this `::` is read as text"),
        ("TARGET DECK: A\n\nq?\n\nUse\nVec::new\n\nr?\n\nb", "6: this card hides 2"),
        ("TARGET DECK: A\n\nq?\n\na\n\nr?\n\nb\n\n{{c1::c}} d", "11: this card hides 2"),
        ("q\n?\nThey are:\n\n- a", "3: this answer ends in a colon"),
        ("**Q:** q\n**A:** a", "1: this is no card: `Q:`"),
        ("- Q: q\n  A: a", "1: this is no card: `Q:`"),
        ("q\n？\na", "2: this is no card: only an ASCII"),
        ("%%\n" + block("Basic", "q", "Back: a") + "%%", "1: this comment holds a card"),
        ("---\ntags: [a]\ntitle: b: c\n---", "1: only the deck and tags of the front matter are read: mapping"),
        ("q #card", "1: this card has no answer"),
        ("a\n{{c1::b}", "2: this cloze is never closed"),
        ("q\n?\na\nr\n?\nb", "5: a second separator"),
    ],
)
def test_what_looks_like_a_missed_card_is_reported(read, text, warning):
    (problem,) = read(text).warnings
    assert str(problem).startswith(f"notes.md:{warning}")


@pytest.mark.parametrize("title", ["# Rank\n", "# Rank\n\n", "Rank\n\n", "# Rank\n#flashcards/x\n"])
@pytest.mark.parametrize(
    "byline",
    [
        "2032-10-07",
        "*7th October 2032*",
        "Thu, Oct 7, 2032 09:30",
        "**Date:** 7.10.32",
        "Oct 7th",
        "Thursday, 7 October",
        "date:: [[2032-10-07]]\n#maths",
    ],
)
def test_a_date_below_a_title_is_not_the_question(read, title, byline):
    loaded = read(f"{SR}{title}{byline}\n\n?\na")
    assert sides(loaded) == [("Rank", "a")]
    assert ["the title above it is asked" in warning.message for warning in loaded.warnings] == [True]


def test_a_word_that_starts_like_a_month_is_no_date(read):
    loaded = read(f"{SR}# Binary\nDecimal 10\n\n?\n1010")
    assert (sides(loaded), loaded.warnings) == ([("Decimal 10", "1010")], [])


def test_a_date_directly_above_the_separator_is_the_question(read):
    loaded = read(f"{SR}# Battles\n18 June 1815\n?\nWaterloo")
    assert (sides(loaded), loaded.warnings) == ([("18 June 1815", "Waterloo")], [])


@pytest.mark.parametrize("musing", ["Why should\n$$\nf(a) < 0\n$$\n??", "Is it so\n?", "Really?\n??"])
def test_question_marks_that_end_a_musing_among_other_cards_make_none(read, musing):
    loaded = read(f"{block('Basic', 'q', 'Back: a')}\n{musing}\n\nBy continuity.")
    assert sides(loaded) == [("q", "a")]
    assert ["is read as text" in warning.message for warning in loaded.warnings] == [True]


def test_a_stray_display_sign_does_not_swallow_the_next_card(read):
    cards = read("Q: q\nA: rated $$ online\nQ: r\nA: echo $$ now").cards
    assert [card.back for card in cards] == ["rated $$ online", "echo $$ now"]


@pytest.mark.parametrize("day", ["!2032-10-07", "!07-10-2032", "!Thu Oct 07 2032", "Thu Oct 7 2032"])
def test_a_schedule_may_spell_its_day_in_several_ways(read, day):
    (card,) = read(f"q::a <!--SR:{day},4,270-->").cards
    assert card.schedule.due.isoformat() == "2032-10-07"


def test_the_bullet_of_a_list_is_no_tag(read):
    assert read("FILE TAGS:\n- a-b\n\nQ: q\nA: a").cards[0].tags == ("a-b",)


def test_stray_percent_signs_do_not_hide_what_is_between_two_cards(read):
    assert [card.back for card in read(SR + "mod::a %% b\n\nprintf::c %% d").cards] == ["a %% b", "c %% d"]


def test_noncharacters_are_not_taken_for_the_marks_of_a_deletion(read):
    assert [card.front for card in read("C: [a] \ufdd05\ufdd0 \ufdd1").cards] == ["[...] \ufffd5\ufffd \ufffd"]


@pytest.mark.parametrize("text", [block("Basic", "q", "Back: a", "TAGS: x y"), "Q: q\nA: a Tags: #x #y\n<!--ID: 17-->"])
def test_tags_are_no_part_of_the_answer(read, text):
    (card,) = read(text).cards
    assert (card.back, card.tags) == ("a", ("x", "y"))


def test_a_schedule_may_follow_the_deck_tag_below_its_card(read):
    first, second = read(f"#flashcards/x\nq::a #t\n#flashcards/y {DUE}\n\nr::b").cards
    assert (first.back, first.deck, first.schedule.due.year) == ("a #t", "flashcards::x", 2032)
    assert (second.deck, second.tags, second.schedule) == ("flashcards::y", (), None)


def test_a_fault_elsewhere_in_the_front_matter_loses_no_card(read):
    (card,) = read("---\nday: {{today}}\ntags:\n- flashcards\ndeck: D\n---\nq::a").cards
    assert card.deck == "D"


@pytest.mark.parametrize("key", ["tags", "FILE TAGS"])
def test_each_item_of_a_list_is_one_tag(read, key):
    (card,) = read(f"---\n{key}:\n  - set theory\n  - null\n  - '#a #b'\n---\nQ: q\nA: a").cards
    assert card.tags == ("set_theory", "a", "b")
