"""Make decks with Anki's own library, and save them in each of its forms."""

import time
import zipfile

from anki.collection import Collection, ExportAnkiPackageOptions
from anki.scheduler.v3 import CardAnswer

DAY = 86_400
FORMS = ("oldest.apkg", "legacy.apkg", "latest.apkg", "legacy.colpkg", "latest.colpkg")


def add(collection, type, *fields, deck="Maths::Algebra", tags=()):
    note = collection.new_note(collection.models.by_name(type))
    note.fields[: len(fields)], note.tags = fields, list(tags)
    collection.add_note(note, collection.decks.id(deck))
    return note


def add_type(collection, name, fields, *templates):
    type = collection.models.new(name)
    for field in fields:
        collection.models.add_field(type, collection.models.new_field(field))
    for number, (question, answer) in enumerate(templates):
        template = collection.models.new_template(f"Card {number}") | {"qfmt": question, "afmt": answer}
        collection.models.add_template(type, template)
    collection.models.add(type)


def saved(collection: Collection, path):
    if path.name == "oldest.apkg":
        # Anki no longer writes this. It is the legacy form's database under its older name.
        with zipfile.ZipFile(saved(collection, path.with_stem("legacy"))) as later, zipfile.ZipFile(path, "w") as older:
            for name in set(later.namelist()) - {"meta", "collection.anki2"}:
                older.writestr(name.replace("anki21", "anki2"), later.read(name))
    elif path.suffix == ".colpkg":
        collection.export_collection_package(str(path), include_media=True, legacy=path.stem == "legacy")
        collection.reopen()
    else:
        options = ExportAnkiPackageOptions(with_scheduling=True, with_media=True, legacy=path.stem == "legacy")
        collection.export_anki_package(out_path=str(path), options=options, limit=None)
    return path


def answer(collection, card, rating, days_ago=0):
    """Anki's scheduler gives the interval. The card is then moved back in time, with all its answers."""
    card = collection.get_card(card.id)
    card.start_timer()
    states = collection._backend.get_scheduling_states(card.id)
    ratings = {1: CardAnswer.AGAIN, 2: CardAnswer.HARD, 3: CardAnswer.GOOD, 4: CardAnswer.EASY}
    collection.sched.answer_card(collection.sched.build_answer(card=card, states=states, rating=ratings[rating]))
    time.sleep(0.002)
    if days_ago:
        collection.db.execute("UPDATE revlog SET id = id - ? WHERE cid = ?", days_ago * DAY * 1000, card.id)
        collection.db.execute("UPDATE cards SET due = due - ? WHERE id = ? AND queue = 2", days_ago, card.id)
