import re
from io import StringIO
from pathlib import Path

import pytest
from rich.console import Console

from studycli.latex.expansion import definitions_in
from studycli.latex.macros import macros_in
from studycli.ui.formulas import Maths, to_unicode
from studycli.ui.sides import CardSide
from studycli.ui.typeset.breaking import joined


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"x_1^2 - x^{-1}", "x₁² − x⁻¹"),
        (r"{\sum }_{k=1}^N{c}^{(k)}", "∑ₖ₌₁ᴺ c⁽ᵏ⁾"),
        (r"\psi ({\mathbf{u}}{)}^{\top }\mathbf{v}", "ψ(𝐮)ᵀ𝐯"),
        (r"\left(\genfrac{}{}{0ex}{}{n}{k}\right)", "C(n, k)"),
        (r"e^{\alpha t}", "e^(αt)"),
        (r"x \in \mathbb{R}^n", "x ∈ ℝⁿ"),
        (r"\frac12 x", "½ x"),
        (r"\int_0^1 x\,dx", "∫₀¹ x dx"),
        (r"\begin{pmatrix}1&2\\3&4\end{pmatrix}", "(1, 2; 3, 4)"),
        (r"\begin{aligned}a&=b\\&=c\end{aligned}", "a = b = c"),
        (r"\begin{cases}1,&x>0\\0&\text{else}\end{cases}", "{1, x > 0; 0, else}"),
        (r"\forall x \in \{y \mid \neg p\}", "∀x ∈ {y | ¬p}"),
        (r"a \equiv b \pmod 7 \tag{2}", "a ≡ b (mod 7)   (2)"),
        (r"\phi \ne \varphi", "ϕ ≠ φ"),
        (r"a == b", "a == b"),
    ],
)
def test_notation(latex, shown):
    assert to_unicode(latex) == shown


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"\frac{a+b}{2c}", "(a + b)/(2c)"),
        (r"\frac{a}{b}c", "(a/b) c"),
        (r"a \div \frac{b}{c}", "a ÷ (b/c)"),
        (r"\frac{a}{b}\nabla f", "(a/b) ∇f"),
        (r"\frac{\frac{a}{b}}{c}", "(a/b)/c"),
        (r"\sqrt{2x}", "√(2x)"),
        (r"\sqrt{x}^2", "(√x)²"),
        (r"\sqrt{x^2}", "√(x²)"),
        (r"\frac12^2", "(½)²"),
        (r"a = b \\ -x = c \\ -y", "a = b; −x = c − y"),
        (r"\begin{pmatrix}a&\\&b\end{pmatrix}", "(a, ; , b)"),
        (r"x_b^2", "x²_b"),
        (r"x_{b^2}", "x_(b²)"),
        (r"{x^2}_i^3", "(xᵢ²)³"),
        (r"x^{q+1} + x^{(q+1)}", "x^(q+1) + x^((q+1))"),
        (r"\bar{x}^2 - \bar{x^2}", "x̄² − overline(x²)"),
        (r"\wibble{a+b}c", r"\wibble{a + b}c"),
    ],
)
def test_brackets_keep_the_meaning_on_one_line(latex, shown):
    assert to_unicode(latex) == shown


def test_the_author_s_macros_are_expanded():
    assert to_unicode(r"\half{y}", definitions_in(r"\newcommand{\half}[1]{\frac{#1}{2}}")) == "y/2"


def test_what_cannot_be_read_is_still_shown():
    assert to_unicode(r"\frac{1") == r"\frac{1"
    assert to_unicode(r"\wibble + 1") == r"\wibble + 1"


def test_the_examples_in_the_docs():
    page = (Path(__file__).parents[2] / "docs" / "reference" / "formulas.md").read_text("utf-8")
    examples = re.findall(r"^\| `(.*)` \| `(.*)` \| `(.*)` \|$", page, re.MULTILINE)
    assert examples
    for latex, shown, in_ascii in examples:
        assert (to_unicode(latex), joined(Maths.of(latex).flat("ascii")).plain) == (shown, in_ascii)


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"\dv[2]{y}{t}", "d²y/dt²"),
        (r"\dv{t} {[...]}", "(d/dt) [...]"),
        (r"\exist x \in \set{1, 2}", "∃x ∈ {1, 2}"),
        (r"\braket{a}{b}", "⟨a|b⟩"),
        (r"\comm{A}{B}", "[A, B]"),
        (r"\argmax_x f", "argmaxₓ f"),
        (r"\div \inner*{u}", "∇ · ⟨u⟩"),
    ],
)
def test_built_in_macros_packages_and_paired_delimiters(latex, shown):
    macros = macros_in(r"\require{physics} \DeclarePairedDelimiter\inner\langle\rangle")
    assert to_unicode(latex, macros) == shown


def test_a_callout_in_a_side_has_a_title_and_no_marker():
    console = Console(width=40, file=StringIO())
    console.print(CardSide("Yes.\n> [!tip]-\n> Be brief.", {}))
    assert console.file.getvalue().split() == ["Yes.", "│", "Tip", "│", "Be", "brief."]
