"""Spot the error in one formula, which may have none."""

from itertools import islice
from random import Random

from studycli.latex.tree import PRODUCTS, Node, Op
from studycli.latex.typed.answer import printed
from studycli.maths.calls import looks_applied, unwrap
from studycli.maths.slips.generate import Slip, signed
from studycli.study.exercises.choice import Choice, WrongOptions
from studycli.study.exercises.questions import BOX, Question
from studycli.study.mistakes import cleaned, described, is_natural, letters

RIGHT_SHARE = 1 / 3
MAX_PARTS, _MAX_SLIPS = 4, 20


def make_right_or_wrong(question: Question, rng: Random) -> Choice | None:
    """The first option is that it is right, and each of the others is a part of it."""
    key, *others = question.key.forms[0].parts
    if others or not letters(key) or key.size < 3:
        return None
    options = WrongOptions(question, key)
    key = options.mistakes.tree
    slips = (
        each
        for each in islice(options.slips(rng), _MAX_SLIPS)
        if options.mistakes.likelihood(each) and is_natural(each, key)
    )
    placed = ((each, _place_of(each, key)) for each in slips)
    slip, place = next(
        ((each, at) for each, at in placed if at is not None and options.differ(key, cleaned(each.tree))), (None, 0)
    )
    # A card that can only be shown right would give itself away.
    if not slip:
        return None
    is_right = rng.random() < RIGHT_SHARE
    shown = key if is_right else cleaned(slip.tree)
    parts = _parts(shown)
    faults = [rf"\text{{Wrong at }} {each}" for each in parts] if parts[1:] else [r"\text{It is wrong}"]
    explanation = "It is right as it stands." if is_right else f"It has {described(slip)}."
    prompt = f"{question.prompt.replace(BOX, printed(shown))}\n\nIs this right?" + " If not, where is it wrong?" * bool(
        parts[1:]
    )
    return Choice(prompt, (r"\text{It is right}", *faults), 0 if is_right else 1 + (place or 0), explanation)


def _parts(tree: Node) -> list[str]:
    """Its sides, terms or factors, or what is above and below its bar."""
    pieces = _pieces(tree)
    parts = [signed(each) if at and tree.op is Op.ADD else printed(each) for at, each in enumerate(pieces)]
    return parts if len(set(parts)) == len(parts) <= MAX_PARTS else [printed(tree)]


def _pieces(tree: Node) -> list[Node]:
    if tree.op not in (*PRODUCTS, Op.ADD, Op.DIVIDE, Op.RELATION):
        return [tree]
    pieces: list[Node] = []
    for each in tree.args:
        is_word = bool(pieces) and pieces[-1].op is Op.SYMBOL and len(pieces[-1].text) > 2
        is_call = tree.op is Op.PRODUCT and pieces and (is_word or looks_applied(pieces[-1], unwrap(each)[0]))
        pieces.append(Node(Op.PRODUCT, (pieces.pop(), each)) if is_call else each)
    return pieces


def _place_of(slip: Slip, key: Node) -> int | None:
    """The one part in which it lies. A factor or a sign could be mended in any factor, and so lies in none."""
    shown = cleaned(slip.tree)
    if len(_parts(key)) == len(_parts(shown)) == 1:
        return 0
    before, after = _pieces(key), _pieces(shown)
    if shown.op is not key.op or not len(before) == len(after) == len(_parts(shown)):
        return None
    place, *others = [at for at, pair in enumerate(zip(before, after, strict=True)) if pair[0] != pair[1]] or [-1]
    is_scaled = slip.kind in ("factor", "sign") and slip.old == before[place].bare and slip.old.op is not Op.ADD
    is_anywhere = key.op is not Op.ADD and is_scaled and bool(letters(slip.old))
    return None if others or place < 0 or is_anywhere or (key.op is Op.RELATION and slip.kind == "factor") else place
