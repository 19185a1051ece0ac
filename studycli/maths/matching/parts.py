"""Whether a renaming of quantities also respects what they are made of.

By value, Bayes' rule is only `a = bc/d`. Its arguments are what make it Bayes' rule.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from enum import Enum
from itertools import permutations, starmap
from operator import attrgetter

from studycli.maths.matching.quantities import FAMILY, Quantity
from studycli.maths.names import INDEX_LETTERS

Pairs = Sequence[tuple[Quantity, Quantity]]
# Each probability and density may be given a letter of its own.
_PROBABILITIES = ("P", "p", "f")
_VARIANCES, _DEVIATIONS = ("Var", "V", "D"), ("σ", "s", "SD")
# Separators that only list arguments, as in `P(X = k | n, p)`.
_LISTING = frozenset(",=∣")


class Fault(Enum):
    # The two say different things, though neither need be wrong.
    UNLIKE = "its quantities are of other kinds"
    STRICTNESS = "an inequality is strict in one and not in the other"
    ARGUMENTS = "its arguments are out of place"
    DERIVATIVE = "a derivative is of the wrong order"
    SQUARE = "a variance is given as a standard deviation"
    SUBSCRIPTS = "its subscripts are out of place"
    ARRAYS = "its factors are in another order, or are not transposed alike"
    TRANSPOSED = "a matrix is transposed throughout"


class Parts:
    """The names of a reference, those within its quantities too, each with the card's name for it."""

    def __init__(self, pairs: Pairs, subject: Quantity | None) -> None:
        """Each pair has the reference's quantity first. `subject` is the reference's left side."""
        self.pairs, self.subject = pairs, subject
        self.names: dict[str, Quantity] = {}
        self._ours, self._theirs = (Counter(pair[side].name for pair in pairs) for side in (0, 1))
        faults = [self._of_kinds(*pair) for pair in pairs]
        faults += [self._of_head(*pair) for pair in sorted(pairs, key=lambda pair: bool(pair[0].arguments))]
        in_order = sorted(pairs, key=lambda pair: (self._is_unordered(pair[0]), pair[0] != subject))
        faults += [self._of_arguments(*pair) for pair in in_order]
        faults.append(subscript_fault(pairs, self.names))
        faults.append(Fault.ARGUMENTS if self._has_exchanged_labels() else None)
        is_unlike = Fault.UNLIKE in faults or faults.count(Fault.DERIVATIVE) > 1
        self.fault = Fault.UNLIKE if is_unlike else next(filter(None, faults), None)

    def _has_exchanged_labels(self) -> bool:
        """Whether two arguments such as `R_i` and `R_m` have changed places, and the left side does not say so."""
        arguments = {
            each for ours, _ in self.pairs for each in ours.arguments if each.labels and not each.labels[0].isdigit()
        }
        moves = {(each.labels, self.names[each.variable].labels) for each in arguments if each.variable in self.names}
        is_told = self.subject and (self.subject.arguments or self.subject.labels)
        return not is_told and any(old != new and (new, old) in moves for old, new in moves)

    def _of_kinds(self, ours: Quantity, theirs: Quantity) -> Fault | None:
        if ours.operator and theirs.operator and ours.operator != theirs.operator:
            return Fault.UNLIKE
        # σ² is another name for a variance, but not for anything else.
        if any(one.name.endswith("²") and other.base not in _VARIANCES for one, other in permutations((ours, theirs))):
            return Fault.UNLIKE
        if ours.operator == "Var" and theirs.base in _DEVIATIONS:
            return Fault.SQUARE
        is_label = ours == self.subject and self._ours[ours.name] == self._theirs[theirs.name] == 1
        if (
            theirs.operator
            and theirs.base[1:]
            and ours.arguments
            and not (ours.operator or is_label or ours.base in _VARIANCES)
        ):
            return Fault.UNLIKE
        is_other_order = ours.order != theirs.order and (theirs.is_derivative or (ours.is_derivative and not is_label))
        return (Fault.UNLIKE if is_label else Fault.DERIVATIVE) if is_other_order else None

    def _of_head(self, ours: Quantity, theirs: Quantity) -> Fault | None:
        if ours.is_updated or theirs.is_updated or self._is_probability(ours):
            return None
        if self.names.setdefault(ours.variable, theirs).name == theirs.name:
            return None
        return Fault.ARGUMENTS if self._theirs[theirs.name] > 1 else Fault.UNLIKE

    def _is_probability(self, ours: Quantity) -> bool:
        is_conditional = any("∣" in each.separators for each, _ in self.pairs if each.base == ours.base)
        return ours.base == "P" or (ours.base in _PROBABILITIES and is_conditional)

    def _is_unordered(self, ours: Quantity) -> bool:
        is_joint = self._is_probability(ours) or ours.base in ("p", "Cov", "Corr") or ours.name.startswith("f_")
        return ours.separators in (",", "∪") and is_joint

    def _of_arguments(self, ours: Quantity, theirs: Quantity) -> Fault | None:
        if (ours.separators, len(ours.arguments)) == (theirs.separators, len(theirs.arguments)):
            orders = (theirs.arguments, theirs.arguments[::-1])[: 1 + self._is_unordered(ours)]
            fits = any(self._bind(list(zip(ours.arguments, each, strict=True))) for each in orders)
            builds = (sorted((each.order, len(each.arguments)) for each in one.arguments) for one in (ours, theirs))
            return None if fits else Fault.ARGUMENTS if next(builds) == next(builds) else Fault.UNLIKE
        kin = [each for each, _ in self.pairs if each.arguments and (each.base, each.order) == (ours.base, ours.order)]
        is_told_by_arguments = ours in kin and sum(not each.is_updated for each in kin) > 1
        if {ours.separators, theirs.separators} <= set(",∪∣") and is_told_by_arguments and theirs.separators:
            return Fault.ARGUMENTS
        if not _LISTING.issuperset(theirs.separators) or (
            theirs.separators and not _LISTING.issuperset(ours.separators)
        ):
            return Fault.UNLIKE
        if ours != self.subject and ours.arguments and "∣" in theirs.separators and "∣" not in ours.separators:
            return Fault.UNLIKE
        if not theirs.arguments:
            is_named = bool(theirs.labels) or theirs.base[1:].isalpha()
            return Fault.UNLIKE if is_told_by_arguments and self._ours[ours.name] > 1 and not is_named else None
        return (
            Fault.UNLIKE if is_told_by_arguments or (ours.arguments and not self._start_alike(ours, theirs)) else None
        )

    def _start_alike(self, ours: Quantity, theirs: Quantity) -> bool:
        """`P(X = k)` may stand for `f(k; n, p)`, but not for `f(n)`."""
        first, other = (each.arguments[each.separators[:1] == "="] for each in (ours, theirs))
        is_used = any(each.name == other.name for each in self.names.values())
        return not (first.name in self.names and is_used) or self._bind([(first, other)])

    def _bind(self, pairs: list[tuple[Quantity, Quantity]]) -> bool:
        """Add some arguments to the names, if they fit those that are there."""
        names = dict(self.names)
        for ours, theirs in pairs:
            if any(each.base.lstrip("-").isdigit() for each in (ours, theirs)):
                if ours.base != theirs.base:
                    return False
                continue
            whole = next((each for one, each in self.pairs if one == ours and not one.arguments), None)
            holders = [name for name, each in names.items() if each.key == theirs.key]
            family = names.get(ours.name + FAMILY)
            if image := whole or names.get(ours.variable) or (family if family and not family.order else None):
                fits = (
                    (image.name, ours.order) == (theirs.name, theirs.order)
                    if ours.is_derivative
                    else _is_same_variable(image, theirs)
                )
            else:
                # `θ` may stand for `θ_t`, but `s` not for `s'`.
                fits = not holders or any(name.startswith(ours.base) and not ours.order for name in holders)
            if not fits or (ours.arguments and theirs.arguments and len(ours.arguments) != len(theirs.arguments)):
                return False
            names.setdefault(ours.variable, theirs)
            pairs += zip(ours.arguments, theirs.arguments, strict=False)
        self.names = names
        return True


def _is_same_variable(one: Quantity, other: Quantity) -> bool:
    """An argument may be written loosely: `θ` for `θ_t`, or `P` for the distribution with the density `p`."""
    is_loose = one.base.lower() == other.base.lower() and not (one.labels and other.labels)
    is_loose &= one.order == other.order and (one.base == other.base or one.base.lower() in "pq")
    return one.variable == other.variable or is_loose


def subscript_fault(pairs: Pairs, names: Mapping[str, Quantity]) -> Fault | None:
    labelled = [(ours, theirs) for ours, theirs in pairs if ours.labels and theirs.labels]
    for feature in (attrgetter("labels"), attrgetter("base")):
        if _is_crossed(features := [(feature(ours), feature(theirs)) for ours, theirs in labelled]):
            # x_1, y_1 for a_1, a_2 is another way to name things, and no slip.
            ours, theirs = (sorted(Counter(each[side] for each in features).values()) for side in (0, 1))
            return Fault.SUBSCRIPTS if ours == theirs else Fault.UNLIKE
    is_sound = all(starmap(_keep_step, permutations(pairs, 2))) and not _mixes_indices(labelled)
    return None if is_sound and all(_keeps_letter(*pair, names) for pair in labelled) else Fault.SUBSCRIPTS


def _is_crossed(features: Sequence[tuple[object, object]]) -> bool:
    """Whether two that are alike in the reference differ on the card, and one of them is there like a third."""
    distinct = set(features)
    ours, theirs = Counter(each for each, _ in distinct), Counter(each for _, each in distinct)
    return any(ours[one] > 1 and theirs[other] > 1 for one, other in distinct)


def _keeps_letter(ours: Quantity, theirs: Quantity, names: Mapping[str, Quantity]) -> bool:
    """The n of `a_n` may stand in the formula too, and the B of `P_B(A)` is an argument."""
    in_use = {each.name for each in names.values()}
    if ours.arguments and (image := names.get(ours.labels[0])) and theirs.labels[0] in in_use - {image.name}:
        return False
    if not (ours.index and theirs.index and (image := names.get(ours.index.letter))):
        return True
    return theirs.index.letter not in INDEX_LETTERS | in_use or theirs.index == (image.name, ours.index.offset)


def _mixes_indices(pairs: Pairs) -> bool:
    """Whether the `i` of `y_ij` and that of `μ_i` are two letters on the card."""
    labels = (each for ours, theirs in pairs for each in zip(ours.labels, theirs.labels, strict=False))
    scripts = [(ours, theirs) for ours, theirs in labels if len(ours) == len(theirs) <= 2 and ours.isalnum()]
    uses = Counter(letter for ours, _ in scripts for letter in ours)
    indices = {letter for letter, count in uses.items() if count > 1 or letter in INDEX_LETTERS}
    doubles = "".join(ours for ours, _ in scripts if ours[1:] and indices.issuperset(ours))
    images = {(a, b) for ours, theirs in scripts for a, b in zip(ours, theirs, strict=True) if a in doubles}
    return len(images) > min(len({a for a, _ in images}), len({b for _, b in images}))


def _keep_step(first: tuple[Quantity, Quantity], second: tuple[Quantity, Quantity]) -> bool:
    """Whether two members of one sequence are so on the card too, and as far apart."""
    (one, its), (other, theirs) = first, second
    if (one.base, one.order) != (other.base, other.order):
        return True
    if one.labels == theirs.labels == ("0",) and its.base == theirs.base and other.labels:
        return other.labels[0].isdigit()
    if one.is_updated or (one.is_family and other.index and other.index.letter and theirs.index):
        is_earlier = its.index and theirs.index and its.index.offset < theirs.index.offset
        return its.base == theirs.base and not is_earlier
    if not (one.index and other.index and one.index.letter and one.index.letter == other.index.letter):
        return True
    step = one.index.offset - other.index.offset
    if not (step and its.index and theirs.index and its.index.letter == theirs.index.letter):
        return not (step > 0 and theirs.is_updated)
    return its.base == theirs.base and its.index.offset - theirs.index.offset == step
