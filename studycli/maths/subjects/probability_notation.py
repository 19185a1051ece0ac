"""How the operators of probability are spelt, and which letters under them are random."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from studycli.latex.notation import ORDERS
from studycli.latex.symbols import unstyled
from studycli.latex.tree import EMPTY, Node, Op, make, product
from studycli.maths.calls import unwrap
from studycli.maths.names import BAR, HAT, letter, ref_of, refs_in
from studycli.maths.subjects.connectives import complemented, cut, signs_of

# By what each operator means: its spellings that can mean nothing else, and those that can.
_SPELLINGS = {
    "mean": ("𝔼", "E 𝐄"),
    "variance": ("Var var 𝕍 VAR", "V"),
    "deviation": ("SD sd std Std", "σ"),
    "covariance": ("Cov cov COV", ""),
    "correlation": ("Corr corr Cor cor", "ρ"),
    "probability": ("ℙ Pr Prob", "P 𝐏"),
    "entropy": ("ℍ", "H"),
    "information": ("MI", "I"),
    "divergence": ("KL", "D"),
    "bias": ("Bias bias", ""),
    "squared error": ("MSE", ""),
    "mass": ("", "p q f"),
    "cdf": ("", "F"),
    "mgf": ("", "M"),
    "pgf": ("", "G"),
}
MEANINGS = {name: meaning for meaning, own in _SPELLINGS.items() for name in " ".join(own).split()}
_UNMISTAKABLE = {name for sure, _ in _SPELLINGS.values() for name in sure.split()}
MOMENTS = ("mean", "variance", "deviation", "covariance", "correlation", "bias", "squared error")
OF_ONE_VARIABLE = ("cdf", "mgf", "pgf")
RELATIONS = "=≠∈" + ORDERS
USUAL_VARIABLES = "XYZ"
# Under an operator these are random unless they also stand outside one. The constants never are, unless it is said.
_LIKELY_VARIABLES, _CONSTANTS = "UVWSTRNQDxyzεξ", "abcdkmnpqtαβγλμσπeABCI"


class Application(NamedTuple):
    """An operator with what it is applied to."""

    meaning: str
    name: str
    scripts: tuple[Node, ...]
    # A bracket, with its signs.
    operand: Node
    # The scripts on the operator or on the bracket, the outermost first.
    wrappers: list[Node]
    # How many factors it takes up.
    length: int

    @property
    def is_unmistakable(self) -> bool:
        signs = set(signs_of(self.operand))
        if self.name in _UNMISTAKABLE or (self.meaning == "mean" and self.operand.text[0] == "["):
            return True
        if self.meaning == "probability":
            is_built = any(complemented(each) or each.text in ("⋃", "⋂") for each in self.operand.args)
            return is_built or not signs.isdisjoint(RELATIONS + "∣∩∪")
        return "∣" in signs or (self.meaning, signs) in (("information", {";"}), ("divergence", {"‖"}))


def application(factors: Sequence[Node]) -> Application | None:
    """The operator that some factors start with."""
    head, wrappers = unwrap(factors[0])
    if head.op is not Op.SYMBOL or head.text not in MEANINGS or not factors[1:]:
        return None
    meaning, scripts = MEANINGS[head.text], tuple(each for w in wrappers if w.op is Op.SUBSCRIPT for each in w.args[1:])
    powers = [each for each in wrappers if each.op is not Op.SUBSCRIPT]
    brackets, outside = unwrap(factors[1])
    if any(each.op is not Op.POWER or each.args[1].text != "2" for each in powers):
        return None
    if brackets.op is Op.BRACKET:
        found = Application(meaning, head.text, scripts, brackets, [*outside, *powers], 2)
        return found if _fits(found) else None
    run = [factors[1]]
    while len(run) + 1 < len(factors) and not application(factors[len(run) + 1 :]):
        run.append(factors[len(run) + 1])
    is_sure = head.text in _UNMISTAKABLE or (head.text == "E" and any(letter(r.name) in "XY" for r in refs_in(run[0])))
    operand = make(Op.BRACKET, product(run), text="[]")
    return (
        Application(meaning, head.text, scripts, operand, powers, 1 + len(run))
        if is_sure and meaning in MOMENTS
        else None
    )


def _fits(found: Application) -> bool:
    """Whether a letter that could mean anything has the arguments of the operator."""
    signs, names = signs_of(found.operand), [ref.name for ref in refs_in(found.operand)]
    has_capital = any(letter(each).isupper() for each in names)
    are_names = all(map(ref_of, found.operand.args))
    if found.name in _UNMISTAKABLE:
        return True
    if found.meaning in OF_ONE_VARIABLE:
        return len(found.scripts) == 1 and found.scripts[0].text in tuple("XYZTNSUVWxyz") and not signs
    return {
        "mean": has_capital or found.operand.text[0] == "[",
        "variance": has_capital and any(letter(each) in USUAL_VARIABLES for each in names),
        "deviation": any(letter(each) in USUAL_VARIABLES for each in names),
        "correlation": signs == "," and has_capital,
        "probability": has_capital or "∣" in signs or "," in signs or are_names,
        "entropy": has_capital or set(names) <= set("pq"),
        "information": ";" in signs or (signs == "," and has_capital),
        "divergence": "‖" in signs or bool(found.scripts and signs == ","),
        "mass": (are_names and (found.name != "f" or "∣" in signs)) or _has_variable_below(found),
    }[found.meaning]


def _has_variable_below(found: Application) -> bool:
    return bool(found.scripts) and all(
        each.text.isupper() for part in found.scripts for each in part.walk() if each.text
    )


def applications(tree: Node) -> Iterator[Application]:
    for node in tree.walk():
        yield from filter(
            None, (application(node.args[at:]) for at in range(len(node.args) - 1) if node.op is Op.PRODUCT)
        )


def conditioned(operand: Node) -> tuple[Node, Node]:
    """What stands before its bar and after it."""
    parts, _ = cut(operand, "∣")
    return parts[0], make(Op.JOINED, *parts[1:], text="," * (len(parts) - 2)) if parts[2:] else (*parts, EMPTY)[1]


def without_bar(name: str) -> str:
    return name.replace(BAR, "")


def random_letters(trees: Sequence[Node], said: frozenset[str]) -> frozenset[str]:
    """The names of the random variables, other than events. `said` are those that the text calls so."""
    found = [each for tree in trees for each in applications(tree)]
    alone, within = set[str](), set[str]()
    for each in found:
        for part in _numbers_under(each):
            names = [without_bar(ref.name) for ref in refs_in(part)]
            alone.update(
                names[:1] if ref_of(part) and (each.meaning not in MOMENTS or names[0] not in _CONSTANTS) else []
            )
            within.update(names)
        alone.update(part.text.upper() for part in each.scripts if each.meaning in OF_ONE_VARIABLE)
    operators, outside = {each.name for each in found}, {name for tree in trees for name in _outside(tree)}
    usual = {name for name in within if letter(name) in USUAL_VARIABLES or HAT in name}
    likely = {name for name in within - outside - operators if unstyled(name)[0] in _LIKELY_VARIABLES}
    # The x of `P(X ≤ x)` is a number.
    return frozenset(said | alone | usual | {name for name in likely if name.upper() not in within - {name}})


def _numbers_under(found: Application) -> Iterator[Node]:
    """The parts that must have values, unlike events."""
    if found.meaning in (*MOMENTS, "entropy", "information"):
        is_law = found.meaning == "entropy" and all(each.text in ("p", "q") for each in found.operand.args)
        main, given = conditioned(found.operand)
        yield from () if is_law else cut(main, ",;")[0]
        yield from (each for each in cut(given, ",")[0] if ref_of(each) and each.text not in tuple("ABCEF"))
    for node in found.operand.walk() if found.meaning in (*MOMENTS, "probability") else ():
        signs = signs_of(node)
        compared = [
            arg
            for place, arg in enumerate(node.args)
            if not set(signs[max(0, place - 1) : place + 1]).isdisjoint(RELATIONS)
        ]
        yield from (
            each for each in compared if any(letter(ref.name).isupper() or HAT in ref.name for ref in refs_in(each))
        )


def _outside(node: Node) -> Iterator[str]:
    """The names that stand under no operator."""
    if ref := ref_of(node):
        yield ref.name
        return
    place = 0
    while place < len(node.args):
        found = application(node.args[place:]) if node.op is Op.PRODUCT else None
        yield from () if found else _outside(node.args[place])
        place += found.length if found else 1
