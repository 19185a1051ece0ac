"""What Anki's own tags for LaTeX become."""

import pytest

from studycli.anki.notes import Converter


def fields(loaded):
    converted = Converter()
    converted.add(loaded.documents[0], loaded.notes)
    return converted.notes[0].fields


@pytest.mark.parametrize(
    ("answer", "exported"),
    [
        ("[$]t^3[/$]", r"\(t^3\)"),
        ("[$] t [/$] or [$]u[/$]", r"\(t\) or \(u\)"),
        ("[$$]t^3\n+ 1[/$$]", r"\[t^3 + 1\]"),
        ("$5 for [$]t[/$] of $u$", r"$5 for \(t\) of \(u\)"),
        ("$HOME or [$]t[/$]", r"$HOME or \(t\)"),
        ("`[$]` and `[/$]`", "<code>&#91;$]</code> and <code>&#91;/$]</code>"),
        ("[latex]$t^3$[/latex]", r"\(t^3\)"),
        ("[LaTeX] \\[t^3\\] [/LaTeX]", r"\[t^3\]"),
        ("[latex]t^3[/latex]", r"\(t^3\)"),
        (r"[latex]\begin{pmatrix}t\end{pmatrix}[/latex]", r"\[\begin{pmatrix}t\end{pmatrix}\]"),
        ("[latex]Both $t$ and $u$.[/latex]", r"Both \(t\) and \(u\)."),
        ("[latex]\nOnly words\n[/latex]", "Only words"),
    ],
)
def test_tagged_formulas_reach_anki_as_mathjax(read, answer, exported):
    loaded = read(f"Q: q\nA: {answer}")
    assert (" ".join(fields(loaded)[1].split()), loaded.warnings) == (f"<p>{exported}</p>", [])
