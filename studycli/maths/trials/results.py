"""What came of testing a trial."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto

from studycli.maths.errors import Undecided, Undefined
from studycli.maths.names import shown
from studycli.maths.trials.points import Point
from studycli.maths.trials.trial import Agreement, Sample, Trial
from studycli.maths.values.budget import Budget

CONFIRMATION_WORK = 1_500_000


class Status(Enum):
    HOLDS = auto()
    # Off by no more than the rounding of its numbers explains.
    ROUGHLY = auto()
    MIXED = auto()
    FAILS = auto()
    UNDEFINED = auto()
    # Not tested, since each side has symbols that the other lacks.
    UNRELATED = auto()


@dataclass
class Result:
    trial: Trial
    status: Status = Status.UNDEFINED
    # How it was shown to hold, or why it could not be tested.
    detail: str = ""
    # Why the first point with no value had none.
    gap: str = ""
    # Something that the reader should see even though the link holds.
    remark: str = ""
    held: list[Sample] = field(default_factory=list)
    failed: list[Sample] = field(default_factory=list)
    undefined: list[Point] = field(default_factory=list)

    def counterexample(self) -> Sample | None:
        """A failure that stands at higher precision."""
        self.trial.budget = Budget(CONFIRMATION_WORK)
        for rough in self.failed[:2]:
            with suppress(Undecided, Undefined):
                if (sample := self.trial.confirm(rough)).agreement is Agreement.FAILS:
                    return sample
        return None

    def domain(self) -> Iterator[str]:
        """Where the sides are defined, if that is not everywhere."""
        if not self.undefined or not self.held:
            return
        for (name, indices), slot in self.held[0].point.slots.items():
            inside = [sample.point.values.get((name, indices)) for sample in self.held]
            outside = [point.values.get((name, indices)) for point in self.undefined]
            if slot.is_function or not all(isinstance(value, float) for value in inside + outside):
                continue
            for wording, test in _DOMAINS:
                if all(map(test, inside)) and not any(map(test, outside)):
                    yield wording.format(shown(name, indices))
                    return
        yield "both sides defined"


_DOMAINS = (("|{}| < 1", lambda x: abs(x) < 1), ("{} > 0", lambda x: x > 0), ("0 < {} < 1", lambda x: 0 < x < 1))
