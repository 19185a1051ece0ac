"""Random edits, each followed by an export and by Anki's import. STUDYCLI_TEST_EDITS says how many."""

import ast
import html
import os
import re
import shutil
from collections import Counter, defaultdict
from contextlib import closing

import pytest
from anki.collection import Collection, ImportAnkiPackageRequest
from editing import Courses
from typer.testing import CliRunner

from studycli.cli import app
from studycli.cli.loading import read_notes
from studycli.cli.workspace import Workspace
from studycli.store.database import connect

EDITS = 50
SEEDS = range(int(os.environ.get("STUDYCLI_TEST_EDITS", 3 * EDITS)) // EDITS)
REVIEW = "INSERT INTO reviews VALUES (NULL, ?, 1, 3, ?, 0, 2, NULL, 1, 1, 2, 0)"


class Machine:
    """A copy of the notes and a history, in which each review has the name of the card that it was given for."""

    def __init__(self, folder):
        self.notes, self.history = folder / "notes", folder / "history.db"
        self.studied = set()

    def cards(self, courses):
        """The product's card for each of the model's."""
        read = iter(read_notes(Workspace([self.notes], db=self.history), to_study=True).notes)
        found = {}
        for written in sorted(courses.notes, key=lambda note: note.file):
            by_question = {card.front: card for card in next(read).cards}
            found |= {name: by_question[question] for name, question in written.cards.items()}
        return found

    def study(self, cards):
        """Give the names in each card's history, and answer the cards that have none."""
        with connect(self.history) as database:
            database.execute("PRAGMA synchronous = OFF")
            reviews = database.execute("SELECT card, mode FROM reviews").fetchall()
            names = {
                name: {ast.literal_eval(mode) for id, mode in reviews if id == card.id} for name, card in cards.items()
            }
            database.executemany(REVIEW, [(cards[name].id, str(name)) for name in cards if not names[name]])
        return names


def shown(side):
    return html.unescape(re.sub(r"(?s)<style>.*</style>|<[^>]*>", "", side)).strip()


class Trial:
    def __init__(self, folder, seed, anki):
        self.folder, self.anki = folder, anki
        self.machines = [Machine(folder / "0")]
        self.here = self.machines[0]
        self.courses, self.counts = Courses(self.here.notes, seed), Counter()
        # Of Anki's cards: whose each is, and which each of the model's has.
        self.owners, self.places = {}, {}
        # The notes that nothing can tell from each note: those that read word for word as it does, and have since
        # been deleted or stand in the same file.
        self.doubles, self.writers = defaultdict(set), defaultdict(set)
        self.lost = set()

    def travel(self):
        """Take the notes to a machine that has seen them before, or to one with an empty store."""
        there = self.courses.chance.choice([*self.machines[-2:], Machine(self.folder / str(len(self.machines)))])
        if there is not self.here:
            self.counts["returns to a machine" if there in self.machines else "new machines"] += 1
            self.machines += [there] * (there not in self.machines)
            shutil.rmtree(there.notes, ignore_errors=True)
            self.courses.root, self.here = shutil.copytree(self.here.notes, there.notes), there

    def export(self):
        package = str(self.folder / "out.apkg")
        arguments = ["export", str(self.here.notes), "--no-check", "-o", package, "--db", str(self.here.history)]
        assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0
        self.anki.import_anki_package(ImportAnkiPackageRequest(package_path=package))

    def compare(self, edit):
        for note in self.courses.notes:
            self.writers[note.text].add(note.name)
        files = {note.name: note.file for note in self.courses.notes}
        for note in self.courses.notes:
            self.doubles[note.name] |= {
                each for each in self.writers[note.text] if files.get(each) in (None, note.file)
            }
        cards = self.here.cards(self.courses)
        rows = self.anki.db.all("SELECT guid, ord + 1, cards.id FROM cards JOIN notes ON nid = notes.id")
        in_anki = {(guid, number): id for guid, number, id in rows}
        for name, card in cards.items():
            id = in_anki[f"studycli-{card.note}", card.number]
            assert shown(self.anki.get_card(id).question()) == card.front, (edit, name)
            if (owner := self.owners.setdefault(id, name)) != name:
                assert self.are_doubles(owner, name), (edit, name)
                self.counts["taken over by a double"] += 1
            elif self.places.setdefault(name, id) != id:
                assert name[0] in self.courses.freely_reworded, (edit, name)
                self.counts["lost to a free rewording"] += 1
            if (self.owners[id], self.places.get(name)) != (name, id):
                self.lost |= {name, owner}
            self.owners[id], self.places[name] = name, id
        for name, history in self.here.study(cards).items():
            assert all(each == name or self.are_doubles(each, name) for each in history), (edit, name)
            assert history or name not in self.here.studied or name in self.lost, (edit, name)
        self.here.studied |= cards.keys()
        self.courses.freely_reworded.clear()
        self.counts["cards compared"] += len(cards)

    def are_doubles(self, one, other):
        return one[1] == other[1] and (one[0] in self.doubles[other[0]] or other[0] in self.doubles[one[0]])


@pytest.mark.parametrize("seed", [SEEDS[0], *(pytest.param(each, marks=pytest.mark.exhaustive) for each in SEEDS[1:])])
def test_no_history_goes_to_another_card_and_only_a_free_rewording_loses_one(tmp_path, seed):
    with closing(Collection(str(tmp_path / "collection.anki2"))) as anki:
        trial = Trial(tmp_path, seed, anki)
        for step in range(EDITS):
            if step and trial.courses.chance.random() < 0.2:
                trial.travel()
            edit = step, trial.courses.edit()
            trial.export()
            trial.compare(edit)
    print(dict(trial.courses.done + trial.counts))
