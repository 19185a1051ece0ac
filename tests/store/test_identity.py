import random
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from studycli.cli.loading import read_notes
from studycli.cli.workspace import Workspace
from studycli.notes.loaded import load
from studycli.store import matching

OTHERS = [("What is seven eights?", "Fifty-six."), ("Name the longest side of a right triangle.", "The hypotenuse")]
LONG = "A set with an associative operation, an identity element, and an inverse for each element."


def write(path, cards, deck=None):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    callouts = "".join(f"> [!question] {front}\n> {back}\n\n" for front, back in cards)
    path.write_text((f"TARGET DECK: {deck}\n\n" if deck else "") + callouts, "utf-8")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def ids(history_file):
    """The ids that a quiz would use. Only looking, just before, must give the same."""

    def ids(*paths, record=True):
        def read(to_study):
            loaded = read_notes(Workspace([Path(path) for path in paths or ["v"]], db=history_file), to_study)
            return [note.id for note in loaded.notes]

        looked = read(to_study=False)
        assert not record or read(to_study=True) == looked == read(to_study=False)
        assert len(set(looked)) == len(looked)
        return looked

    return ids


KEPT = [
    (("Angle sum of a triangel?", "180 degrees"), ("Angle sum of a triangle?", "180 degrees")),
    (("Wat is teh unit of mas?", "kg"), ("What is the unit of mass?", "kg")),
    (("Unit of force?", "newton"), ("Unit of force?", "Something else entirely")),
    (("Unit of force?", "newton"), ("What is the SI unit of force?", "newton")),
    (("Angle sum of a triangle?", "180 degrees"), ("What do the angles of a triangle add up to?", "180 degrees")),
    (("Who wrote Hamlet?", "Shakespeare"), ("Who is the author of Hamlet?", "Shakespeare")),
    (("What is a group?", LONG), ("Which axioms did Cayley demand?", LONG)),
    (("Expand $(a+b)^3$.", "$a^2 + 2ab + b^2$"), ("Expand $(a+b)^2$.", "$a^2 + 2ab + b^2$")),
    (("Derivative of sin x?", r"$\cos x$"), (r"What is the derivative of $\sin x$?", r"$\cos x$")),
    (("Mean of $x$?", r"$\mu$"), ("Mean of $X$?", r"$\mu$")),
    (("Captial of Australia?", "Sydney"), ("Capital of Australia?", "Canberra")),
    (("Unit of fprce?", "newton"), ("Unit of force?", "The newton, N")),
    (("ete", "summer"), ("été", "summer")),
    (("Waht is osmosis?", "Diffusion"), ("What is osmosis?", "Water crosses a membrane")),
    (("Is zero even", "Yes"), ("Is zero even?", "Yes")),
    (("Столица Франци?", "Париж"), ("Столица Франции?", "Париж")),
]
NEW = [
    ((r"Derivative of $\sin x$?", r"$\cos x$"), (r"Derivative of $\cos x$?", r"$-\sin x$")),
    ((r"What is the period of $\sin x$?", r"$2\pi$"), (r"What is the period of $\cos x$?", r"$2\pi$")),
    (("Value of sin at 0?", "0"), ("Value of sinh at 0?", "0")),
    ((r"Derivative of $\sin x$?", r"$\cos x$"), (r"Derivative of $\sin 2x$?", r"$2\cos 2x$")),
    (("What is $X$?", "A random variable"), ("What is $x$?", "A value of the random variable")),
    (("What is $P(A|B)$?", "$P(A,B)/P(B)$"), ("What is $P(B|A)$?", "$P(A,B)/P(A)$")),
    (("Is 7 prime?", "Yes"), ("Is 11 prime?", "Yes")),
    (("Is every group abelian?", "No"), ("Is every finite group abelian?", "No")),
    (("Unit of work?", "joule"), ("Unit of kinetic energy?", "joule")),
    (("Who wrote Hamlet?", "Shakespeare"), ("Who is the author of Macbeth?", "Shakespeare")),
    (("Capital of Austria?", "Vienna"), ("Capital of Australia?", "Canberra")),
    (("What is an alkane?", "It has only single bonds"), ("What is an alkene?", "It has a double bond")),
    (("What is a group?", LONG), ("What is an abelian group?", f"{LONG} It commutes.")),
]


@pytest.mark.parametrize(("before", "after"), KEPT + NEW)
def test_an_edit_keeps_the_id_and_a_similar_card_does_not(ids, before, after):
    write("v/a.md", [OTHERS[0], before, OTHERS[1]])
    old = ids()
    write("v/a.md", [OTHERS[0], after, OTHERS[1]])
    new = ids()
    assert (new[::2], new[1] == old[1]) == (old[::2], (before, after) in KEPT)
    write("v/a.md", [OTHERS[0], before, OTHERS[1]])
    assert ids() == old


@pytest.mark.parametrize(
    ("after", "is_kept"),
    [
        ("[Paris] is the capital of France.", True),
        ("[Paris] is the [capital] of [France].", True),
        ("[Lyon] is the capital of [France].", True),
        ("[Paris] is the present capital of [France], on the [Seine].", True),
        ("[Madrid] is the capital of [Spain].", False),
        ("[Paris] hosted the games of 1924.", False),
    ],
)
def test_an_edited_cloze(ids, after, is_kept):
    Path("a.md").write_text("C: [Paris] is the capital of [France].")
    before = ids("a.md")
    Path("a.md").write_text(f"C: {after}")
    assert (ids("a.md") == before) == is_kept


def test_a_written_id_is_neither_replaced_nor_inherited(ids):
    block = "START\nBasic\n{}\nBack: newton\n{}END\n".format
    Path("a.md").write_text(block("Unit of force?", "<!--ID: 17-->\n"))
    ids("a.md")
    Path("a.md").write_text(block("Unit of force?", "") + block("Unit of weight?", "<!--ID: 17-->\n"))
    assert ids("a.md")[1] == "17"


def test_the_first_ids_are_those_that_need_no_store(ids):
    write("v/a.md", [*OTHERS, (OTHERS[0][0], "56")])
    assert ids() == [note.id for note in load([Path("v")]).notes]


def test_edits_in_a_row_and_their_reversal_at_one_stroke(ids):
    steps = [("Unit of force?", "newton"), ("SI unit of force?", "newton"), ("SI unit of force?", LONG), ("Why?", LONG)]
    seen = set()
    for card in [*steps, steps[1], steps[3], steps[0]]:
        write("v/a.md", [card])
        seen.update(ids())
    assert len(seen) == 1


def test_renaming_a_deck_and_moving_a_file_or_the_vault(ids):
    cards = [*OTHERS, ("What is a group?", LONG)]
    write("v/a.md", cards, "Old")
    first = ids()
    write("v/a.md", cards, "New")
    assert ids() == first
    Path("v/a.md").unlink()
    write("v/sub/b.md", [(cards[0][0], "56"), *cards[1:]])
    assert ids() == first
    Path("v").rename("w")
    assert ids("w") == first


def test_a_vault_moved_behind_a_link(ids):
    write("v/a.md", OTHERS)
    first = ids()
    Path("v").rename("w")
    Path("v").symlink_to("w")
    write("w/a.md", [(front, "Another answer") for front, _ in OTHERS])
    assert ids() == first


def test_a_copy_of_a_vault_has_the_same_ids(ids):
    write("v/a.md", OTHERS, "Old")
    first = ids()
    write("v/a.md", OTHERS, "New")
    shutil.copytree("v", "w")
    assert ids("w") == first
    write("w/a.md", [(OTHERS[0][0], "56"), OTHERS[1]], "New")
    assert ids("w") == ids("v") == first
    assert ids("w", "v")[:2] == first


@pytest.mark.parametrize("read_between", [False, True])
def test_cut_and_paste_whichever_paths_are_named(ids, monkeypatch, read_between):
    write("v/a.md", OTHERS)
    first = ids()
    write("v/a.md", OTHERS[:1])
    if read_between:
        ids()
    write("v/b.md", OTHERS[1:])
    assert ids(record=False) == first
    monkeypatch.chdir("v")
    assert ids("b.md") == first[1:]


@pytest.mark.parametrize("spoil", [lambda path: None, lambda path: path.write_bytes(b"\xff")])
def test_a_card_in_a_file_that_was_not_read_has_not_vanished(ids, spoil):
    write("v/a.md", OTHERS)
    first = ids()
    spoil(Path("v/a.md"))
    write("v/b.md", OTHERS)
    assert not set(ids("v/b.md")) & set(first)
    write("v/a.md", OTHERS)
    assert ids("v/a.md") == first


def test_the_same_question_on_another_subject_is_new(ids):
    write("v/french.md", [("dog?", "chien")])
    first = ids()
    Path("v/french.md").unlink()
    write("v/german.md", [("dog?", "Hund")])
    assert ids() != first


def test_a_new_card_may_take_the_old_wording_of_another(ids):
    old, reworded, new = ("Unit of force?", "newton"), ("SI unit of force?", "newton"), ("Unit of force?", "dyne")
    write("v/a.md", [old], "D")
    (first,) = ids()
    write("v/a.md", [reworded], "D")
    ids()
    write("v/b.md", [new], "D")
    (second,) = ids("v/b.md", record=False)
    assert ids() == [first, second]


def test_cards_with_one_question_keep_their_own_ids(ids):
    one, two = ("Give an example.", "The integers under addition"), ("Give an example.", "Invertible matrices")
    write("v/a.md", [one, two])
    first, second = ids()
    write("v/a.md", [two, one])
    assert ids() == [second, first]
    write("v/a.md", [(one[0], "The even integers under addition"), (two[0], "Real invertible matrices")])
    assert ids() == [first, second]
    write("v/a.md", [two])
    assert ids() == [second]
    write("v/a.md", [(two[0], "Rotations")])
    assert ids() == [second]


def test_one_question_in_two_files_read_apart(ids):
    write("v/a.md", [("Example?", "one")], "D")
    write("v/b.md", [("Example?", "two")], "D")
    second, first = ids("v/b.md"), ids("v/a.md")
    assert ids() == first + second


def test_two_equal_claims_to_an_id_are_both_refused(ids):
    write("v/a.md", [("Unit of force?", "newton")])
    (first,) = ids()
    write("v/a.md", [("SI unit of force?", "newton"), ("Metric unit of force?", "newton")])
    assert first not in ids()


def test_only_studying_creates_or_changes_the_store(ids, history_file):
    write("v/a.md", OTHERS)
    ids(record=False)
    assert not history_file.parent.exists()
    first, stored = ids(), history_file.read_bytes()
    assert (ids(), history_file.read_bytes()) == (first, stored)
    write("v/a.md", OTHERS, "New")
    assert (ids(record=False), history_file.read_bytes()) == (first, stored)


def test_no_record_is_ever_dropped(ids, history_file):
    write("v/a.md", OTHERS)
    first = ids()
    Path("v/a.md").unlink()
    write("v/b.md", [("Why?", "Because")])
    first += ids()
    with closing(sqlite3.connect(history_file)) as database:
        assert [id for (id,) in database.execute("SELECT id FROM notes ORDER BY rowid")] == first


def test_each_note_is_compared_with_only_a_few(ids, monkeypatch):
    compared, likeness = [], matching.likeness
    monkeypatch.setattr(matching, "likeness", lambda *pair: compared.append(pair) or likeness(*pair))
    write("v/a.md", [(f"Square of {n}?", f"It is {n * n}.") for n in range(300)])
    first = ids()
    write("v/a.md", [(f"What is the square of {n}?", f"It is {n * n}.") for n in range(300)], "New")
    assert ids(record=False) == first
    assert len(compared) <= 5 * 300


@pytest.mark.parametrize("seed", range(5))
def test_ids_follow_cards_through_random_edits(ids, seed):
    chance = random.Random(seed)

    def phrase():
        return " ".join("".join(chance.choices("abcdefghijklmnop", k=7)) for _ in range(3))

    cards = [{"front": phrase(), "back": phrase(), "file": chance.choice("abc")} for _ in range(8)]
    decks = dict.fromkeys("abc")
    for _ in range(15):
        card = chance.choice(cards)
        edits = [{"back": phrase()}, {"front": f"{card['front']} {phrase()[:7]}"}, {"file": chance.choice("abc")}]
        card.update(chance.choice(edits))
        decks[chance.choice("abc")] = chance.choice(["X", "Y", None])
        chance.shuffle(cards)
        cards.sort(key=lambda card: card["file"])
        for file, deck in decks.items():
            write(f"v/{file}.md", [(card["front"], card["back"]) for card in cards if card["file"] == file], deck)
        assert ids() == [card.setdefault("id", id) for card, id in zip(cards, ids(), strict=True)]


PINNED, REWRITTEN = ("Capital of Peru?", "Lima <!--studycli abc-->"), ("Unit of force?", "newton <!--studycli abc-->")


def test_a_rewritten_copy_above_its_original_does_not_take_the_written_id(ids):
    write("v/n.md", [PINNED])
    ids()
    write("v/n.md", [REWRITTEN, PINNED])
    assert ids()[1] == "abc"


def test_nor_does_one_that_is_read_without_its_original(ids):
    write("v/n.md", [PINNED])
    ids()
    write("v/m.md", [REWRITTEN])
    assert ids("v/m.md") != ["abc"] == ids("v/n.md")


def test_a_written_id_holds_through_a_move_and_a_rewriting(ids):
    write("v/n.md", [PINNED])
    ids()
    write("v/n.md", OTHERS)
    write("v/m.md", [REWRITTEN])
    assert ids("v/m.md") == ["abc"]


def test_a_stock_question_with_another_answer_in_another_file_is_new(ids):
    write("v/lion.md", [("Habitat?", "savanna")], "Zoo")
    before = ids()
    Path("v/lion.md").unlink()
    write("v/camel.md", [("Habitat?", "desert")], "Zoo")
    assert ids() != before


@pytest.mark.parametrize(
    ("card", "notes", "is_kept"),
    [
        (("What is [[{}]]?", "A classifier"), ["Support vector machine"], True),
        (("[[{0}#Use]] or [[{0}]]?", "See [[{0}]]"), ["sub/Support vector machine"], True),
        (("What is [[{}]]?", "A classifier"), ["Support vector machine", "SVM"], False),
        (("What is [[{}]]?", "A classifier"), [], False),
        (("What is {}?", "A classifier"), ["Support vector machine"], False),
    ],
)
def test_a_link_follows_a_renamed_note_and_no_other(ids, card, notes, is_kept):
    write("v/a.md", [[side.format("SVM") for side in card], ("What is [[Ridge]]?", "A classifier")])
    before = ids()
    write("v/a.md", [[side.format("Support vector machine") for side in card], ("What is [[Ridge]]?", "A classifier")])
    for name in notes:
        write(f"v/{name}.md", [])
    assert (ids() == before) == is_kept


@pytest.mark.parametrize(("answered", "heir"), [([0], 0), ([0, 1], 1), ([1], 1), ([], 1)])
def test_a_copy_takes_over_from_its_deleted_original_unless_it_was_quizzed_itself(ids, history_file, answered, heir):
    write("v/a.md", OTHERS[:1])
    ids()
    write("v/b.md", OTHERS[:1])
    both = ids()
    with closing(sqlite3.connect(history_file)) as database, database:
        cards = [(f"{both[index]}-1",) for index in answered]
        database.executemany("INSERT INTO reviews VALUES (NULL, ?, 1, 3, 'recall', 0, 2, NULL, 1, 1, 2, 0)", cards)
    Path("v/a.md").unlink()
    assert ids() == [both[heir]]


FRENCH = "Q: dog?\nA: chien\n\nQ: taxi?\nA: taxi\n\nC: The cat is [le chat].\n\nQ: hotel?\nA: hôtel\n"
GERMAN = "Q: dog?\nA: Hund\n\nQ: taxi?\nA: taxi\n\nC: The cat is [die Katze].\n\nQ: hotel?\nA: Hotel\n"


@pytest.mark.parametrize("fate", [lambda folder: None, shutil.rmtree, lambda folder: folder.rename("old")])
def test_a_course_with_the_same_file_name_inherits_at_most_what_reads_the_same(ids, fate):
    for folder, text in (("french", FRENCH), ("german", GERMAN)):
        Path(folder).mkdir()
        Path(folder, "vocab.md").write_text(text, "utf-8")
    french = ids("french")
    fate(Path("french"))
    assert set(ids("german")) & set(french) <= {french[1]}


def test_a_stock_question_under_another_heading_is_new(ids):
    Path("a.md").write_text("## Lion\n\nQ: Habitat?\nA: savanna\n")
    lion = ids("a.md")
    Path("a.md").write_text("## Camel\n\nQ: Habitat?\nA: desert\n")
    assert ids("a.md") != lion


def test_headings_tell_apart_notes_that_read_the_same(ids):
    lion, zebra = (f"## {name}\n\nQ: Habitat?\nA: savanna\n\n" for name in ("Lion", "Zebra"))
    Path("a.md").write_text(lion + zebra)
    first = ids("a.md")
    Path("a.md").write_text(zebra + lion)
    assert ids("a.md") == first[::-1]
    Path("a.md").write_text(zebra.replace("savanna", "plains") + lion.replace("savanna", "bush"))
    assert ids("a.md") == first[::-1]


def test_a_card_copied_into_another_course_is_its_own(ids):
    write("v/a.md", OTHERS, "D")
    first = ids()
    write("w/b.md", [OTHERS[0], ("Why?", "Because"), ("How?", "Thus")], "D")
    assert not set(ids("w")) & set(first)


def test_a_question_does_not_take_the_history_of_another_deletion(ids):
    Path("a.md").write_text("C: [Paris] is the capital of [France].")
    before = ids("a.md")
    Path("a.md").write_text("Q: Paris is the capital of?\nA: France")
    assert ids("a.md") != before


@pytest.mark.parametrize(
    "steps",
    [
        ["Paris is in [1 France].", "[2 Paris] is in [1 France].", "[2 Paris] is in France.",
         "[2 Paris] is [3 in] [1 France]."],
        ["Paris is in [1 France].", "[2 Paris] is in France.", "Paris is in [1 France]."],
        ["[1 Paris] is in [2 France].", "[2 France] has [1 Paris] in it."],
        ["[1 Lyon] is the capital of [2 France].", "[1 Paris] is the capital of [2 France].",
         "[1 Paris] is the [3 capital] of [2 France]."],
        ["Paris is in [1 Frnace].", "[2 Paris] is in [1 France], you see."],
        ["Paris is in [1 France].", "[2 Paris] is in [1 northern France]."],
        ["Twice 2 is 2 plus [1 2].", "Twice [2 2] is 2 plus [1 2].", "Twice [2 2] is 2 plus 2."],
        ["[1 red] and green and blue are lights.", "red and [2 green] and blue are lights."],
        ["Mix red and [1 green] and blue and white.", "Mix red and green and [2 blue] and white."],
        ["Primes: [1 2], [2 3], [3 5].", "Primes: 2, [2 3], [3 5], [4 7]."],
        ["So $a = b$ gives [1 $b = a$].", "So [2 $a = b$] gives [1 $b = a$]."],
    ],
)  # fmt: skip
def test_a_deletion_keeps_its_number(history_file, steps):
    """Each step shows the number that a deletion must have, which is not written in the notes."""
    notes = set()
    for step in steps:
        Path("a.md").write_text("C: " + re.sub(r"\[\d ", "[", step))
        (note,) = read_notes(Workspace([Path("a.md")], db=history_file), to_study=True).notes
        assert note.cloze.rewrite(lambda deletion, text: f"[{deletion.number} {text}]") == step
        notes.add(note.id)
    assert len(notes) == 1


@pytest.mark.parametrize("stamp", ["", "<!--studycli abc-->", "\n<!--ID: 1700000000001-->"])
def test_written_numbers_stay_and_the_others_follow_their_text(history_file, stamp):
    def numbers(text):
        Path("a.md").write_text(f"START\nCloze\n{text} {stamp}\nEND\n")
        (note,) = read_notes(Workspace([Path("a.md")], db=history_file), to_study=True).notes
        return [deletion.number for deletion in note.cloze.deletions]

    assert numbers("Paris is in {France}, on the {3:Seine}.") == [1, 3]
    assert numbers("{Paris} is in {France}, on the {3:Seine}.") == [2, 1, 3]
    assert numbers("{Paris} {is} in {France}, on the {3:Seine}.") == [2, 4, 1, 3]


def test_a_schedule_in_the_notes_follows_its_deletion(history_file):
    Path("a.md").write_text("#flashcards\n\nParis is in ==France==.\n")
    read_notes(Workspace([Path("a.md")], db=history_file), to_study=True)
    Path("a.md").write_text("==Paris== is in ==France==.\n<!--SR:!2031-01-05,4,270!2031-01-09,8,270-->\n")
    cards = read_notes(Workspace([Path("a.md")], db=history_file)).cards
    assert [(card.front, card.schedule.interval_days) for card in cards] == [
        ("Paris is in [...].", 8),
        ("[...] is in France.", 4),
    ]


def test_a_note_keeps_its_id_when_the_plugin_first_syncs_it(ids, studycli):
    block = "START\nBasic\n{}\nBack: {}\n{}END\n".format
    Path("a.md").write_text(block("Unit of force?", "newton", ""))
    first = ids("a.md")
    Path("a.md").write_text(block("Unit of force?", "newton", "<!--ID: 1700000000001-->\n"))
    assert ids("a.md") == first
    # From then on the plugin's id holds it, as a pin would.
    Path("a.md").write_text(block("Why?", "Because", "<!--ID: 1700000000001-->\n"))
    assert ids("a.md") == first
    assert studycli("pin", "a.md").returncode == 0
    assert [note.id for note in load([Path("a.md")]).notes] == ids("a.md") == first
