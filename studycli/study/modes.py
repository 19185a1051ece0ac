"""The ways to ask a card, and which to try."""

from enum import StrEnum
from random import Random
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from studycli.store.history import Schedule

# Days of stability from which a card is well known.
MATURE = 21
SPOT_SHARE = 1 / 3


class Mode(StrEnum):
    AUTO = "auto"
    RECALL = "recall"
    TYPE = "type"
    CHOICE = "choice"
    SPOT = "spot"


def modes_to_try(wanted: Mode, schedule: "Schedule | None", rng: Random) -> tuple[Mode, ...]:
    """The graded modes for a card, best first. If none suits it, it is recalled.

    A card is first seen, then recognised among slips, then written out, and at last also proof-read.
    """
    if wanted is not Mode.AUTO:
        return () if wanted is Mode.RECALL else (wanted,)
    if schedule is None:
        return ()
    if schedule.step == 0:
        return Mode.CHOICE, Mode.TYPE
    if schedule.stability >= MATURE and rng.random() < SPOT_SHARE:
        return Mode.SPOT, Mode.TYPE
    return (Mode.TYPE,)
