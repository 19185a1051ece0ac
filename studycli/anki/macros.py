"""Commands that notes use and Anki's MathJax lacks, or must not be given."""

import re
from collections.abc import Mapping

from studycli.latex.tokens import Macro, macro

_SETS = {"R": "R RR Reals reals", "N": "N NN natnums", "Z": "Z ZZ", "Q": "Q QQ", "C": "C CC Complex", "E": "E EE"}
_OPERATORS = "Var Cov Corr tr Tr trace diag rank sign sgn lcm softmax erf sech csch arccot arcsec arccsc"
_LACKING = {
    **{name: rf"\mathbb{{{letter}}}" for letter, names in _SETS.items() for name in names.split()},
    **{name: rf"\operatorname{{{name}}}" for name in _OPERATORS.split()},
    "argmax": r"\operatorname*{arg\,max}",
    "argmin": r"\operatorname*{arg\,min}",
    "bm": r"\boldsymbol{#1}",
    "bold": r"\mathbf{#1}",
    "mathbold": r"\boldsymbol{#1}",
    "mathbbm": r"\mathbb{#1}",
    "mathds": r"\mathbb{#1}",
    "emph": r"\textit{#1}",
    "textsc": r"\text{#1}",
    "ensuremath": "#1",
    "norm": r"\left\|#1\right\|",
    "abs": r"\left|#1\right|",
    "floor": r"\left\lfloor #1\right\rfloor",
    "ceil": r"\left\lceil #1\right\rceil",
    "llbracket": r"[\![",
    "rrbracket": r"]\!]",
    "nicefrac": "{}^{#1}/_{#2}",
    "sfrac": "{}^{#1}/_{#2}",
    "dd": r"\mathrm{d}",
    "dv": r"\frac{\mathrm{d}#1}{\mathrm{d}#2}",
    "pdv": r"\frac{\partial #1}{\partial #2}",
    "SI": r"#1\,\mathrm{#2}",
    "si": r"\mathrm{#1}",
    "num": "#1",
    "eps": r"\varepsilon",
    "lang": r"\langle",
    "rang": r"\rangle",
    "infin": r"\infty",
    "empty": r"\emptyset",
    "isin": r"\in",
    "larr": r"\leftarrow",
    "rarr": r"\rightarrow",
    "Rarr": r"\Rightarrow",
    "qed": r"\square",
    "hdots": r"\ldots",
    # Labels are dropped, so a reference has nothing to show but its name.
    "eqref": r"(\text{#1})",
    "ref": r"\text{#1}",
}
# Their first argument is dropped. MathJax refuses a label the second time that a card is shown,
# and the others put links, styles or further packages into Anki's page.
_DROPPED = {
    "label": Macro(1, ()),
    "require": Macro(1, ()),
    **dict.fromkeys(("href", "style", "class", "cssId"), macro("{#2}", 2)),
}
# TeX takes `\hat\vx` to mean `\hat{\vx}`, so these must have their braces before `\vx` is expanded.
# The space stops a name from expanding again.
_ACCENTS = "hat widehat bar overline underline tilde widetilde vec dot ddot check boldsymbol mathbf mathrm"
_BRACED = {
    **{name: Macro(1, (f"\\{name} ", "{", "#1", "}")) for name in _ACCENTS.split()},
    **{name: Macro(2, (f"\\{name} ", "{", "#1", "}", "{", "#2", "}")) for name in ("frac", "dfrac", "tfrac", "binom")},
}

COMMON = {f"\\{name}": macro(body, body.count("#")) for name, body in _LACKING.items()} | {
    f"\\{name}": dropped for name, dropped in _DROPPED.items()
}
BRACED = {f"\\{name}": braced for name, braced in _BRACED.items()}
# Whatever is left of these after expansion is broken up. `\def` could put a name together again.
UNSAFE = r"(?:href|require|style|class|cssId|data|mmlToken|def)(?![a-zA-Z])"

_GROUP = r"\{((?:\\.|[^{}\\]){0,80})\}"
_PAIRED = re.compile(rf"\\DeclarePairedDelimiter\s*\{{?(\\[a-zA-Z]+)\}}?\s*{_GROUP}\s*{_GROUP}")
_UNSUPPORTED = re.compile(
    r"\\(?:let|[gex]def|(?:New|Renew|Declare)DocumentCommand|DeclareRobustCommand|DeclarePairedDelimiterX?)"
    r"\*?\s*\{?(\\[a-zA-Z]+)|\\(?:re)?newenvironment\s*(\{[a-zA-Z]+\*?\})"
)


def with_delimiters_defined(latex: str) -> str:
    """Spell each `\\DeclarePairedDelimiter` as a definition that can be expanded."""
    return _PAIRED.sub(r"\\newcommand{\1}[1]{\\left\2 #1\\right\3}", latex)


def unapplied(latex: str, macros: Mapping[str, Macro]) -> set[str]:
    """The commands and `\\begin{name}`s that a text defines in a way that is not expanded, or by themselves."""
    names = {command or f"\\begin{name}" for command, name in _UNSUPPORTED.findall(latex)}
    return names - macros.keys() | {name for name, defined in macros.items() if name in defined.body}
