from contextlib import nullcontext
from dataclasses import replace
from datetime import UTC, datetime

from studycli.cli.loading import finish, read_with_moves, suggest_draft
from studycli.cli.options import (
    Database,
    Deck,
    Dialect,
    Exam,
    Format,
    FormatOption,
    NewPerDay,
    NoCache,
    NoConfig,
    Paths,
    Retention,
    ReviewsPerDay,
    Tag,
)
from studycli.cli.workspace import Workspace
from studycli.deck import CardId


def stats(
    paths: Paths,
    format: FormatOption = Format.TEXT,
    deck: Deck = None,
    tag: Tag = None,
    exam: Exam = None,
    retention: Retention = None,
    new_per_day: NewPerDay = None,
    reviews_per_day: ReviewsPerDay = None,
    dialect: Dialect = None,
    db: Database = None,
    no_cache: NoCache = False,
    no_config: NoConfig = False,
) -> None:
    """Show what is due, the coming load, a calendar of reviews, retention and the weakest cards."""
    from studycli.store.database import connect, scratch_copy
    from studycli.store.history import History
    from studycli.study.plan import Options
    from studycli.study.scheduling import Scheduler
    from studycli.study.seeding import seed, suspended_in
    from studycli.study.selection import select
    from studycli.study.stats import gather
    from studycli.ui.console import print_json
    from studycli.ui.stats import as_json, print_stats

    workspace = Workspace(paths, dialect, db, no_cache, no_config)
    day = workspace.exam_day(exam)
    limits = workspace.daily_limits(new_per_day, reviews_per_day)
    loaded, moves = read_with_moves(workspace)
    cards = select(loaded.cards, deck, tag) if loaded.cards else []
    # Only a quiz or an export moves history.
    # A card whose id still holds another's history has none of its own yet.
    stored_as = {old: CardId(f"{old} new") for old in moves} | {new: old for old, new in moves.items()}
    cards = [replace(card, id=stored_as[card.id]) if card.id in stored_as else card for card in cards]
    with (
        connect(db, create=False, verify=False) as stored,
        scratch_copy(stored) if loaded.past else nullcontext(stored) as database,
    ):
        history = History(database, suspended_in(loaded.past))
        scheduler = Scheduler(workspace.setting("retention", retention), history.last_fit()[1], day)
        seed(history, cards, loaded.past, scheduler)
        found = gather(cards, history, datetime.now(UTC), Options(*limits, scheduler=scheduler))
    if format is Format.JSON:
        print_json(as_json(found))
    else:
        print_stats(found)
    suggest_draft(loaded)
    finish(loaded)
