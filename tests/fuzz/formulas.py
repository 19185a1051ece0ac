"""Fuzz the checker with formulas from a grammar. It needs `pip install atheris`, and options go to libFuzzer:

    python tests/fuzz/formulas.py notes|comments|verdicts|typeset -max_total_time=120

The bytes choose among shapes, so that most inputs get past the parser.
"""

import re
import sys
from pathlib import Path

import atheris
from faults import fuzz

import studycli

# Tracing the inner loops of reading and evaluating would make it several times slower.
UNTRACED = ("studycli.latex", "studycli.notes", "studycli.maths.values", "studycli.maths.trials", "studycli.source")
FOLDER = Path(studycli.__file__).parent
MODULES = (".".join(path.relative_to(FOLDER.parent).with_suffix("").parts) for path in FOLDER.rglob("*.py"))
with atheris.instrument_imports(include=["studycli"], exclude=[name for name in MODULES if name.startswith(UNTRACED)]):
    from studycli.checker.document import check_document
    from studycli.notes.loaded import LoadedNotes
    from studycli.source import Source
    from studycli.ui.formulas import Maths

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
    (@)_+ \max\{@:@<@\} \min\{@:@\in@\}
""".split()  # noqa: SIM905


def _listed(text):
    return [entry.strip().replace("\n    ", "\n") for entry in text.split("¦")]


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


def filled(shape, choices, depth=0):
    """With each @ replaced by a leaf, or by another shape."""

    def part():
        choice = next(choices, 0)
        if choice < 100 + 30 * depth:
            return f" {LEAVES[next(choices, 0) % (len(LEAVES) if choice % 8 == 7 else LEAVES.index(':'))]} "
        return filled(LATEX[next(choices, 0) % len(LATEX)], choices, depth + 1)

    first, *rest = shape.split("@")
    return first + "".join(part() + text for text in rest)


def note(choices, kinds):
    count = next(choices, 0) % 4 + 1
    return "\n".join(filled(kinds[next(choices, 0) % len(kinds)], choices) for _ in range(count))


def check(text):
    findings = list(check_document(LoadedNotes().add(Source(Path("note.md"), text + "\n"))).claims)
    for finding in findings:
        assert "could not be computed (" not in finding.reason, finding.reason
    return findings


def verdicts(latex):
    """Whatever it means, twice it is it added to itself, and that is not one more."""
    twice = rf"$2 \cdot \left({latex}\right) = \left({latex}\right) + \left({latex}\right)"
    for finding in check(twice + "$"):
        assert not finding.is_refuted or "shapes" in finding.reason, f"refuted: {latex}"
    absorbs_one = re.search(r"\\infty|\\int(?!_)", latex)
    for finding in () if absorbs_one else check(twice + " + 1$"):
        assert finding.verdict != "verified", f"verified: {latex}"


def typeset(latex):
    for width, encoding in ((8, "ascii"), (60, "utf-8")):
        Maths.of(latex).drawn(width, encoding)


# What to run, and how to make its text.
TARGETS = {
    "notes": (check, lambda choices: note(choices, SENTENCES)),
    "comments": (check, lambda choices: note(choices, (*SENTENCES, *(f"<!-- {each} -->" for each in COMMENTS)))),
    "verdicts": (verdicts, lambda choices: filled(LATEX[next(choices, 0) % len(LATEX)], choices)),
    "typeset": (typeset, lambda choices: filled("@@", choices)),
}

if __name__ == "__main__":
    run, make = TARGETS[sys.argv[1]]
    fuzz(run, lambda data: make(iter(data)), [*sys.argv[2:], "-max_len=96", "-len_control=0"])
