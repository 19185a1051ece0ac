import pytest


def sides(loaded):
    return [(card.front, card.back) for card in loaded.cards]


@pytest.mark.parametrize(
    "opener", ["> [!question]-", "> [!flashcard]+", ">[!ANKI]", "> [!question|wide]", "> [!faq]-", "> [!Help]"]
)
def test_the_title_is_the_front(read, opener):
    (card,) = read(f"Intro\n\n{opener} Why?\n> One.\n>\n> Two.\n\nOutro").cards
    assert (card.line, card.front, card.back) == (3, "Why?", "One.\n\nTwo.")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("> [!question] A\n> 1\n> [!question] B\n> 2", [("A", "1"), ("B", "2")]),
        ("> [!question] A\n> $$\n> a\n> + b\n> $$", [("A", "$$\na\n+ b\n$$")]),
        ("> [!question] A\n> $$\na\n$$\n> so", [("A", "$$\na\n$$\nso")]),
        ("> [!question] A\n> 1\n> > [!question] B\n> > 2\n> 3", [("A", "1\n> [!question] B\n> 2\n3")]),
        ("> [!note] Box\n> > [!question] A\n> > 1\n> aside", [("A", "1")]),
        ("- > [!question] A\n  > 1", [("A", "1")]),
        ("> [!question] A %% hint %%\n> 1\n> <!-- to do -->\n> 2", [("A", "1\n2")]),
        ("> [!question] 素数とは？\n> 約数が二つの数", [("素数とは？", "約数が二つの数")]),
        ("> [!question] A\n1\n2\n\n3", [("A", "1\n2")]),
        ("> [!note] A\n> 1", []),
        ("> [!helpful] A\n> 1", []),
        ("```\n> [!question] A\n> 1\n```", []),
        ("<!--\n> [!question] A\n> 1\n-->", []),
    ],
)
def test_where_a_card_starts_and_ends(read, text, expected):
    assert sides(read(text)) == expected


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("mark", ["$$", "$", "%%", "`"])
def test_a_delimiter_left_open_stays_on_its_card(read, mark, gap):
    loaded = read(f"> [!question] A\n> {mark}x=1{gap}> [!question] B\n> y{mark}")
    assert sides(loaded) == [("A", f"{mark}x=1"), ("B", f"y{mark}")]


def test_a_fence_left_open_stays_on_its_card(read):
    loaded = read("> [!question] A\n> ```\n\n> [!question] B\n> ```\n> b\n> ```")
    assert sides(loaded) == [("A", "```"), ("B", "```\nb\n```")]
    assert list(map(str, loaded.warnings)) == ["notes.md:2: this code fence is never closed, so it is read as text"]


def test_half_a_card_is_reported(read):
    loaded = read("> [!question] A\n\n> [!question]\n> 1")
    assert loaded.cards == []
    assert list(map(str, loaded.warnings)) == [
        "notes.md:1: this card has no answer, so it is left out",
        "notes.md:3: this card has no question, so it is left out",
    ]


@pytest.mark.parametrize("keyword", ["given", "solve", "expect", "waive:", "Solve"])
@pytest.mark.parametrize(("opener", "closer"), [("<!--", "-->"), ("%%", "%%")])
def test_a_comment_for_the_checker_may_have_blank_lines_without_quote_marks(read, keyword, opener, closer):
    loaded = read(f"> [!question] A\n> 1\n> {opener} {keyword} $x + 1 = 3$\n\n> $y = 2$ {closer}\n> 2")
    assert (sides(loaded), loaded.warnings) == ([("A", "1\n2")], [])
