"""The ways to ask a card, and which to try."""

from enum import StrEnum
from random import Random
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from studycli.store.history import Schedule

# Days of stability from which a card is well known.
MATURE = 21
SPOT_SHARE, DRILL_SHARE = 1 / 4, 1 / 2


class Mode(StrEnum):
    AUTO = "auto"
    RECALL = "recall"
    TYPE = "type"
    CHOICE = "choice"
    SPOT = "spot"
    DRILL = "drill"


def modes_to_try(wanted: Mode, schedule: "Schedule | None", rng: Random) -> tuple[Mode, ...]:
    """The graded modes for a card, best first. If none suits it, it is recalled.

    A card is first seen, then recognised among slips, then written out, and at last also used and proof-read.
    """
    if wanted is not Mode.AUTO:
        return () if wanted is Mode.RECALL else (wanted,)
    if schedule is None:
        return ()
    if schedule.step == 0:
        return Mode.CHOICE, Mode.TYPE
    if schedule.stability < MATURE or (luck := rng.random()) >= SPOT_SHARE + DRILL_SHARE:
        return (Mode.TYPE,)
    return Mode.SPOT if luck < SPOT_SHARE else Mode.DRILL, Mode.TYPE
