"""Fuzz all that reads a formula. It needs `pip install atheris`, and options go to libFuzzer:

    python tests/fuzz/formulas.py notes|comments|typeset|answers -max_total_time=120

The bytes choose among shapes, so that most inputs get past the parser. Each new fault is printed, and the run goes on.
"""

import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["studycli"]):
    from studycli.check.document import check_document
    from studycli.latex.tokens import LatexError
    from studycli.notes.library import Library
    from studycli.source import Source
    from studycli.study.grading import compare
    from studycli.ui.formulas import Maths

SLOW_SECONDS = 5
LEAVES = r"""
    x y n k i e d f t A B I T C a 0 1 2 3 10 0.5 3.14 1,000 1e5 999 \pi \infty \dots \mathbf{x} \mathbf{A} \mathbf{1}
    \mathbb{R} \mathbb{C} \mathbb{N} \bar{x} x_i x_1 A_{ij} x^{(n)} \Delta \partial \sigma \Gamma \zeta \delta : * ' ′ ²
    ½ ٣ é ß 字 \, \\ & { } ( ) [ ] | ^ _ . , - ! \% # \ \text{if} \text{} \left \right. \not \over \def \nosuch {}
""".split()  # noqa: SIM905
LATEX = r"""
    @@ @@ @+@ @+@ @-@ -@ @/@ @\cdot@ @\times@ @\otimes@ @\odot@ @\bmod@ (@) (@) [@] (@,@) \{@,@\} \{@:@\} @^{@} @_{@} @'
    @^T @^{-1} @! @\% @^\circ |@| \|@\| \|@\|_{@} \langle@,@\rangle \lfloor@\rfloor \frac{@}{@} \binom{@}{@} \sqrt{@}
    \sqrt[@]{@} \sin(@) \ln@ \log_{@}@ \det(@) \operatorname{diag}(@) \max(@,@) \gcd(@,@) f(@) f(@,@) P(@|@) \hat{@}
    \sum_{k=@}^{@}@ \sum_{@}@ \prod_{i=1}^{@}@ \int_{@}^{@}@\,dx \int@\,d@ \frac{d}{dx}@ \frac{\partial@}{\partial@}
    \nabla_{@}@ \nabla@ \lim_{x\to@}@ \min_{@}@ \arg\max_{@}@ \left.@\right|_{@}^{@} @+@+\dots+@ @,\dots,@ @=@ @<@ @\in@
    \begin{pmatrix}@&@\\@&@\end{pmatrix} \begin{cases}@&@\\@&@\end{cases} \begin{aligned}@&=@\\&=@\end{aligned}
    \underbrace{@}_{@} \overset{@}{@} \mathrm{@} \text{@} \mathbb{R}^{@} \mathbb{R}^{@\times@} @\quad@ @\pmod{@} {@}
""".split()  # noqa: SIM905


def _listed(text):
    return [entry.strip().replace("\n    ", "\n") for entry in text.split("¦")]


PLAIN = _listed(r"""
    @@ ¦ @ @ ¦ @+@ ¦ @-@ ¦ @*@ ¦ @/@ ¦ @^@ ¦ @**@ ¦ @_@ ¦ (@) ¦ [@,@;@,@] ¦ [[@],[@]] ¦ {@,@} ¦ <@,@> ¦ |@| ¦ ||@|| ¦
    sqrt(@) ¦ sqrt @ ¦ abs(@) ¦ norm(@,@) ¦ sin @ ¦ @.T ¦ sum(@,k,@,@) ¦ sum k=1 to @ of @ ¦ int from @ to @ of @ dx ¦
    lim x->@ @ ¦ diff(@,@) ¦ @ choose @ ¦ @ mod @ ¦ @+-@ ¦ @=@ ¦ @<=@ ¦ @, @ ¦ @ and @ ¦ @ for @ ¦ @ if @ ¦ @hat ¦ √@ ¦
    @² ¦ @₁ ¦ @! ¦ @ squared ¦ d@/d@ ¦ min @ ¦ @ x @ ¦ $@$ ¦ @\pm @ ¦ \frac{@}{@} ¦ e^-@ ¦ @[@] ¦ P(@ and @)
""")
SENTENCES = _listed(r"""
    $@ = @$. ¦ So $@ = @ = @$. ¦ Let $@ = @$. ¦ Let $f(x) = @$. ¦ Suppose $@ = @$. ¦ For all $@$, $@ \le @$. ¦ $$@$$ ¦
    Let $@ \in @$. ¦ $@ \approx @$ ¦ $@ \equiv @$ ¦ where $@ > @$ ¦ Let $@$ be a $@$ matrix. ¦ $f: @ \to @$ ¦
    $x = x + 0 \cdot (@)$ ¦ Q: What is $@$?
    A: $@$
""")
COMMENTS = _listed(r"""
    given $@ \in @$ ¦ given $@ = @$ ¦ given $@ < @$ ¦ given $x \in \mathbb{R}^{@}$ ¦ given $i = @, \dots, @$ ¦
    given $x_i \in \{@, @\}$ for $i = 1, \dots, 3$ ¦ given $f(x) = @$ ¦ given $@$ is a kernel ¦ end given ¦
    solve $\min_x @$ subject to $@ \ge @$ with multipliers $@$ ¦ solve the problem above with value $@$ ¦ waive: $@$ ¦
    expect true ¦ expect value $@$ ¦ expect solution $@$ ¦ expect $@ = @$ ¦ expect for each $@$ where $@ > @$ ¦
    expect kernel of $@$ and $@$ ¦ expect either-or ¦ expect if-then ¦
    expect count of monomials of degree $@$ in $@$ variables
""")


def filled(shape, choices, shapes, depth=0):
    """With each @ replaced by a leaf, or by another shape."""

    def part():
        choice = next(choices, 0)
        if choice < 100 + 30 * depth:
            leaf = LEAVES[next(choices, 0) % (len(LEAVES) if choice % 8 == 7 else LEAVES.index(":"))]
            return f" {leaf} " if shapes is LATEX else leaf
        return filled(shapes[next(choices, 0) % len(shapes)], choices, shapes, depth + 1)

    first, *rest = shape.split("@")
    return first + "".join(part() + text for text in rest)


def note(choices, kinds):
    count = next(choices, 0) % 4 + 1
    return "\n".join(filled(kinds[next(choices, 0) % len(kinds)], choices, LATEX) for _ in range(count))


def check(text):
    for claim in check_document(Library().add(Source(Path("note.md"), text + "\n"))).claims:
        assert "could not be computed (" not in claim.finding.reason, claim.finding.reason


def typeset(latex):
    for width, encoding in ((8, "ascii"), (60, "utf-8")):
        Maths.of(latex).drawn(width, encoding)


def grade(expected, typed):
    with suppress(LatexError):
        compare(expected, typed)


# What to run, and how to make its arguments.
TARGETS = {
    "notes": (check, lambda choices: [note(choices, SENTENCES)]),
    "comments": (check, lambda choices: [note(choices, (*SENTENCES, *(f"<!-- {each} -->" for each in COMMENTS)))]),
    "typeset": (typeset, lambda choices: [filled("@@", choices, LATEX)]),
    "answers": (grade, lambda choices: [filled("@", choices, LATEX), filled("@", choices, PLAIN)]),
}


def main():
    (run, make), seen = TARGETS[sys.argv.pop(1)], set()

    def one(data):
        arguments, began = make(iter(data)), time.process_time()
        try:
            run(*arguments)
            assert time.process_time() - began < SLOW_SECONDS, "slow"
        except Exception as error:
            places = tuple(f"{Path(at.filename).name}:{at.lineno}" for at in traceback.extract_tb(error.__traceback__))
            if (key := (type(error), places[-2:], isinstance(error, AssertionError) and str(error))) not in seen:
                seen.add(key)
                print("FAULT", repr(error), *reversed(places[-4:]), arguments, flush=True)

    atheris.Setup([*sys.argv, "-max_len=96", "-len_control=0"], one)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
