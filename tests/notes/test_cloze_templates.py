"""The deletions of obsidian-spaced-repetition: overlapping ones, and those within formulas."""

import json
import re

import pytest
from anki.collection import Collection

from studycli.anki.notes import Converter
from studycli.checker.document import check_document
from studycli.notes.loaded import load
from studycli.study.exercises import Exercises

PATTERNS = [
    "==[123;;]answer[;;hint]==",
    "**[123;;]answer[;;hint]**",
    "{{[123;;]answer[;;hint]}}",
    r"<<answer>>[^\[hint\]][\[^123\]]",
]


@pytest.fixture
def vault(tmp_path):
    def vault(text):
        settings = tmp_path / ".obsidian" / "plugins" / "obsidian-spaced-repetition" / "data.json"
        settings.parent.mkdir(parents=True, exist_ok=True)
        settings.write_text(json.dumps({"settings": {"clozePatterns": PATTERNS}}))
        (tmp_path / "notes.md").write_text(f"#flashcards\n\n{text}\n")
        return load([tmp_path])

    return vault


def sides(loaded):
    return [(card.front, card.back) for card in loaded.cards]


@pytest.mark.parametrize(
    "text",
    [
        "==ash;;mean==, ==ha;;mode;;peak==, ==hha;;median==",
        "**ash;;mean**, **ha;;mode;;peak**, **hha;;median**",
        "{{ash;;mean}}, {{ha;;mode;;peak}}, ==hha;;median==",
        "<<mean>>[^ash], <<mode>>^[peak][^ha], <<median>>[^hha]",
    ],
)
def test_letters_say_what_each_card_asks_hides_and_shows(vault, text):
    loaded = vault(text)
    assert sides(loaded) == [
        ("[...], …, …", "mean, …, …"),
        ("mean, [peak], …", "mean, mode, …"),
        ("…, mode, [...]", "…, mode, median"),
    ]
    assert all(deletion.is_numbered for deletion in loaded.notes[0].cloze.walk())


@pytest.mark.parametrize(
    ("text", "fronts"),
    [
        ("==hs;;Even:== ==aa;;2== ==sa;;4==", ["… [...] 4", "Even: [...] [...]"]),
        ("==ah;;2== ==4==", ["[...] 4", "2 [...]"]),
        ("==sh;;a shell==", ["[a shell]"]),
        ("$x = {{ah;;2}} + {{sa;;y}}$", ["$x = {[...]} + y$", r"$x = {\ldots} + {[...]}$"]),
    ],
)
def test_only_a_position_that_asks_is_a_card(vault, text, fronts):
    assert [card.front for card in vault(text).cards] == fronts


def test_a_schedule_goes_with_its_position(vault):
    cards = vault("==ass;;2== ==ssa;;4==\n<!--SR:!2032-01-01,1,250!2032-01-02,2,250!2032-01-03,3,250-->").cards
    assert [(card.number, card.schedule.interval_days) for card in cards] == [(1, 1), (3, 3)]


def test_an_exercise_neither_asks_nor_shows_what_is_hidden(vault):
    loaded = vault("Roots: ==ah;;$p + 1$== and ==ha;;$q - 2$==")
    typed = Exercises(loaded.documents[0], ()).typed(loaded.cards[0])
    assert typed.key == "p + 1" and "q" not in typed.prompt.replace("square", "")


@pytest.mark.parametrize("length", [3, 14])
def test_anki_hides_on_the_front_what_would_give_the_answer_away(vault, tmp_path, length):
    loaded = vault(" ".join(f"=={'h' * n}a{'s' + 'h' * length};;w{n}==" for n in range(length)))
    converted = Converter()
    converted.add(loaded.documents[0], loaded.notes)
    collection = Collection(str(tmp_path / "collection.anki2"))
    note = collection.new_note(collection.models.by_name("Cloze"))
    note.fields[0] = converted.notes[0].fields[0]
    collection.add_note(note, 1)
    fronts = [re.sub(r"(?s)<style>.*</style>|<[^>]*>", "", card.question()) for card in note.cards()]
    collection.close()
    assert len(fronts) == len(loaded.cards) == length
    assert fronts[1].startswith("w0 [...] [...]") and not re.search("[{}]", "".join(fronts))


@pytest.mark.parametrize(
    ("latex", "front"),
    [
        (r"\cos\pi = {{-1}}", r"\cos\pi = {[...]}"),
        (r"y = {{\frac{1}{\sqrt{x}}}}", "y = {[...]}"),
        (r"y \le{{ 2 }}", r"y \le{[...]}"),
        (r"\frac{1}{2}{{m v^2}}", r"\frac{1}{2}{[...]}"),
        (r"\alpha {{t;;time}}", r"\alpha {[\text{time}]}"),
        (r"\frac{{{a}}}{{b}}", r"\frac{{[...]}}{{b}}"),
        ("x^{{1;;10}}", "x^{{[...]}}"),
        ("y = ==2x== + 1", "y = {[...]} + 1"),
    ],
)
@pytest.mark.parametrize("sign", ["$", "$$"])
def test_a_deletion_may_lie_within_a_formula(vault, sign, latex, front):
    assert [card.front for card in vault(f"So {sign}{latex}{sign}.").cards] == [f"So {sign}{front}{sign}."]


@pytest.mark.parametrize(
    "latex",
    [
        "x^{{2}} + y_ {{i}}",
        r"\frac{{a}}{b} + \frac{a}{{b}} + \frac {{a}} {{b}} + \frac1{{b}}",
        r"\sqrt[3]{{x}} + \mathbf{{v}} + \own{{u}}{{v}}",
        r"{{x}^{2}} + {{\rm d}}x + {{a \over b}} + \{{x}\} + {{}}",
        "a==b==c, a == b, c == d",
        "X^{**} + Y^{**} + 2**3**4",
    ],
)
def test_the_groups_and_operators_of_a_formula_are_no_deletions(vault, latex):
    assert vault(f"So ${latex}$.").cards == []
    assert [card.back for card in vault(f"{{{{So}}}} ${latex}$.").cards] == [f"So ${latex}$."]


def test_a_formula_is_checked_without_its_marks(vault):
    (claim,) = check_document(vault("$3^2 = {{1;;6;;a square}}$").documents[0]).claims
    assert claim.is_refuted
