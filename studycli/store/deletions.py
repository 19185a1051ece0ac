"""Give each deletion of a cloze the number that it had before the cloze was edited."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, product, takewhile
from typing import Any, NamedTuple

from studycli.deck import Cloze
from studycli.store.likeness import Text, answer_is_kept, digest, pieces_of, words_of

# How many words on each side tell deletions of the same text apart.
_CONTEXT = 8
# Past this many pairs of deletions, only their texts are compared.
_MAX_PAIRS = 2_500


class Numbering(NamedTuple):
    # Those of the outermost deletions, in order.
    numbers: tuple[int, ...]
    # Each removed deletion's number, and a digest of its text. Its history waits for it, so no other gets the number.
    retired: tuple[tuple[int, str], ...] = ()

    @classmethod
    def of(cls, stored: Sequence[Any]) -> "Numbering":
        """Read one from JSON. Raises TypeError or ValueError."""
        numbers, retired = stored
        numbering = cls(tuple(map(int, numbers)), tuple((int(number), str(text)) for number, text in retired))
        if not all(0 < number < 1_000_000 for number in numbering.used):
            raise ValueError("a number is out of range")
        return numbering

    @property
    def used(self) -> set[int]:
        return {*self.numbers, *(number for number, _ in self.retired)}

    @property
    def unless_counted(self) -> "Numbering | None":
        """This numbering, or None if it counts up from 1 and so need not be recorded."""
        return self if self.retired or self.numbers != tuple(range(1, len(self.numbers) + 1)) else None


class _Gap(NamedTuple):
    """A deletion's text, and the words on each side of it, nearest first. An empty word is the edge of the cloze."""

    text: str
    before: Sequence[str]
    after: Sequence[str]


def renumber(
    cloze: Cloze, question: str, earlier: str, numbering: Numbering | None, former: Iterable[str]
) -> Numbering:
    """Number the deletions of a cloze whose recorded question was `earlier`, and before that one of `former`.

    Written numbers stay. `[Paris] is in [France]` is 2, 1 after `Paris is in [France]`.
    """
    old, new = _blanks(earlier), _blanks(question)
    written = {index: deletion.number for index, deletion in enumerate(cloze.deletions) if deletion.is_numbered}
    if numbering is None or len(numbering.numbers) != len(old):
        numbering = _counted(old, {blank.text: written[at] for at, blank in enumerate(new) if at in written}, former)
    pairs = {index: index for index in range(len(new))} if question == earlier else _pair(old, new)
    taken = {deletion.number for deletion in cloze.walk() if deletion.is_numbered}
    free, numbers = _unused(taken | numbering.used), []
    for index, blank in enumerate(new):
        inherited = [numbering.numbers[pairs[index]]] if index in pairs else []
        returned = [number for number, text in numbering.retired if text == digest(blank.text)]
        is_same_text = index in pairs and old[pairs[index]].text == blank.text
        offers = [*inherited, *returned] if is_same_text else [*returned, *inherited]
        numbers.append(written.get(index) or next((each for each in offers if each not in taken), None) or next(free))
        taken.add(numbers[-1])
    before = ((number, digest(blank.text)) for number, blank in zip(numbering.numbers, old, strict=True))
    retired = {number: text for number, text in (*numbering.retired, *before) if number not in taken}
    return Numbering(tuple(numbers), tuple(sorted(retired.items())))


def reconcile(own: Numbering, agreed: Numbering) -> tuple[Numbering, dict[int, int]]:
    """Give `agreed` with room for all that `own` has retired, and the number in it for each of `own`'s."""
    moves, retired = dict(zip(own.numbers, agreed.numbers, strict=True)), list(agreed.retired)
    free, known = _unused(own.used | agreed.used), {text: number for number, text in agreed.retired}
    for number, text in own.retired:
        moves[number] = known.get(text) or (next(free) if number in agreed.used else number)
        retired.append((moves[number], text))
    return agreed._replace(retired=tuple(sorted(set(retired)))), moves


def _unused(used: set[int]) -> Iterator[int]:
    return (number for number in count(1) if number not in used)


def _counted(blanks: Sequence[_Gap], written: dict[str, int], former: Iterable[str]) -> Numbering:
    """The numbers of deletions that were counted in order. A former question with more of them has left history."""
    free = _unused({written[blank.text] for blank in blanks if blank.text in written})
    numbers = tuple(written.get(blank.text) or next(free) for blank in blanks)
    earlier = {number: digest(blank.text) for question in former for number, blank in enumerate(_blanks(question), 1)}
    # What was no cloze has its one card, which the first deletion takes over.
    return Numbering(numbers, tuple(each for each in earlier.items() if each[0] not in (numbers or (1,))))


def _blanks(question: str) -> list[_Gap]:
    pieces = pieces_of(question)
    words, edges = [""], []
    for piece in pieces:
        words += [word.lower() for word in words_of(piece) if word[-1].isalnum() or word in "=<>+-"]
        edges.append(len(words))
    words.append("")
    return [
        _Gap(" ".join(text.split()), words[max(0, start - _CONTEXT) : start][::-1], words[end : end + _CONTEXT])
        for text, start, end in zip(pieces[1::2], edges[::2], edges[1::2], strict=False)
    ]


def _pair(old: Sequence[_Gap], new: Sequence[_Gap]) -> dict[int, int]:
    """The index of the old deletion that each new one is: by the same text, and failing that by the same place."""
    pairs: dict[int, int] = {}

    def take(olds: Sequence[int], news: Sequence[int], fits: Callable[[_Gap, _Gap], bool]) -> None:
        many = len(olds) * len(news) > _MAX_PAIRS
        rivals = zip(olds, news, strict=False) if many else product(olds, news)
        paired = set(pairs.values())
        for before, after in sorted(rivals, key=lambda each: -sum(_shared_context(old[each[0]], new[each[1]]))):
            if after not in pairs and before not in paired and fits(old[before], new[after]):
                pairs[after] = before
                paired.add(before)

    def places(blanks: Sequence[_Gap], text: str) -> list[int]:
        return [index for index, blank in enumerate(blanks) if blank.text == text]

    for text in dict.fromkeys(blank.text for blank in new):
        take(places(old, text), places(new, text), lambda _before, _after: True)
    left = sorted(set(range(len(old))) - set(pairs.values()))
    take(left, [index for index in range(len(new)) if index not in pairs], _is_corrected)
    return pairs


def _shared_context(old: _Gap, new: _Gap) -> tuple[int, int]:
    def shared(one: Sequence[str], other: Sequence[str]) -> int:
        return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))

    return shared(old.before, new.before), shared(old.after, new.after)


def _is_corrected(old: _Gap, new: _Gap) -> bool:
    """Whether it stands between the same words, or beside one of them with much the same text."""
    before, after = _shared_context(old, new)
    if before and after:
        # In `[a] and b and c`, the words beside `a` and `b` are much alike, but `a` is still there.
        return not _is_beside(old.text, new, old) and not _is_beside(new.text, old, new)
    return bool(before or after) and answer_is_kept(Text("", old.text), Text("", new.text))


def _is_beside(text: str, blank: _Gap, other: _Gap) -> bool:
    """Whether a text stands near a deletion, and not near the other."""
    words = {word.lower() for word in words_of(text) if word[-1].isalnum()}
    return bool(words) and words <= {*blank.before, *blank.after} and not words <= {*other.before, *other.after}
