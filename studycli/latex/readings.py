"""Notation that can be read in more than one way.

Whoever meets an ambiguity asks the `Reading` which way to take it. The checker then tries the other ways,
and refutes a claim only if all of them fail.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False)
class Ambiguity:
    # How to tell the user of each way but the usual one.
    others: tuple[str, ...]
    # Whether another way is likely enough to verify a claim, or only to stop it being refuted.
    likely: bool = True


def ambiguity(*others: str, likely: bool = True) -> Ambiguity:
    return Ambiguity(others, likely)


Question = tuple[Ambiguity, str]


@dataclass
class Reading:
    picks: dict[Question, int] = field(default_factory=dict)
    asked: dict[Question, None] = field(default_factory=dict)

    def other(self, kind: Ambiguity, subject: str = "") -> int:
        """0 to read it the usual way, else which of the other ways, from 1."""
        self.asked[kind, subject] = None
        return self.picks.get((kind, subject), 0)

    def again(self) -> "Reading":
        return Reading(dict(self.picks))

    @property
    def likely(self) -> bool:
        return all(kind.likely for kind, _ in self.picks)

    @property
    def notes(self) -> list[str]:
        return [kind.others[pick - 1].format(subject) for (kind, subject), pick in self.picks.items()]


def readings(limit: int, likely_only: bool) -> Iterator[Reading]:
    """The usual reading, then those that differ from it least. Use each before taking the next."""
    queue, seen = [Reading()], set[frozenset[tuple[Question, int]]]()
    for count, reading in enumerate(queue):
        if count > limit and (likely_only or len(reading.picks) > 1):
            return
        yield reading
        for question in [asked for asked in reading.asked if asked[0].likely or not likely_only]:
            for pick in range(1, len(question[0].others) + 1):
                picks = {question: pick} | reading.picks
                if question not in reading.picks and frozenset(picks.items()) not in seen:
                    seen.add(frozenset(picks.items()))
                    queue.append(Reading(picks))
