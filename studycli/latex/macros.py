"""The macros that notes take for granted, for the checker, the screen and Anki. The author's own definitions win.

A row gives names and a body, or else their forms as {pattern: body}, of which the first that fits is taken. In a
pattern, `#` is any argument, and a pair such as `{}` or `()` is an argument that must have those brackets.
"""

import re
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import replace

from studycli.latex import matrix_entries, siunitx
from studycli.latex.expansion import Body, Macro, definitions_in, macro
from studycli.latex.symbols import commands, table
from studycli.latex.tokens import token_texts

_Forms = Mapping[str, str | Callable[..., Body | None]]


def _each(template: str, rows: str) -> dict[str, str]:
    """Rows for `value:name,name` entries, with each value in place of the template's `@`."""
    return {name[1:]: template.replace("@", value or name[1:]) for name, value in table(rows).items()}


def _derivative(d: str, has_mixed: bool = False) -> _Forms:
    """`\\dv{y}{t}`, the operator `\\dv{t}`, either with an order as `\\dv[2]`, and all on one line after a star."""
    mixed = {"# {} {}": ("@^{2}#1", "@#2@#3"), "[] # {} {}": ("@^{#1}#2", "@#3@#4")} if has_mixed else {}
    ordered = {"[] # {}": ("@^{#1}#2", "@#3^{#1}"), "[] #": ("@^{#1}", "@#2^{#1}")}
    parts = mixed | ordered | {"# {}": ("@#1", "@#2"), "#": ("@", "@#1")}
    # An order must be looked for first, or its bracket would be taken for an argument.
    patterns = sorted(parts, key=lambda pattern: pattern[0] != "[")
    flat = {f"* {pattern}": "{}/{}".format(*parts[pattern]) for pattern in patterns}
    stacked = {pattern: r"\frac{{{}}}{{{}}}".format(*parts[pattern]) for pattern in patterns}
    return {pattern: body.replace("@", d) for pattern, body in (flat | stacked).items()}


def _matrix(name: str) -> _Forms:
    kinds = {"size ()": "p", "[]": "b", "||": "v", "#": ""}
    return {pattern: rf"\begin{{{kind}{name}}}#1\end{{{kind}{name}}}" for pattern, kind in kinds.items()}


def _with_power(name: str) -> _Forms:
    """`\\sin[2](x)`. Nothing else in square brackets is a power, since `\\sin[\\omega t]` is as common."""
    return {"[ digit ] ()": rf"{name}^{{#1}}(#2)", "[ digit ] {}": rf"{name}^{{#1}}{{#2}}"}


_COMMON: dict[str, str | _Forms] = {
    **_each(r"\mathbb{@}", "R:R,RR,Reals,reals N:N,NN,natnums Z:Z,ZZ Q:Q,QQ C:C,CC,Complex,cnums E:E,EE"),
    **_each(
        r"\operatorname{@}",
        """:Var,Cov,Corr,tr,Tr,trace,diag,rank,span,sign,sgn,lcm,softmax,erf,erfc,Res,sech,csch
        :arccot,arcsec,arccsc,asin,acos,atan,acot,asec,acsc Tr:Trace""",
    ),
    "argmax": r"\operatorname*{arg\,max}",
    "argmin": r"\operatorname*{arg\,min}",
    "bmod": r"\operatorname{mod}",
    "pmod": r"\ (\operatorname{mod}#1)",
    "bm mathbold": r"\boldsymbol{#1}",
    "bold": r"\mathbf{#1}",
    "mathbbm mathds": r"\mathbb{#1}",
    "emph": r"\textit{#1}",
    "textsc textmd": r"\text{#1}",
    "fbox": r"\boxed{\text{#1}}",
    "ensuremath": "#1",
    "norm": r"\left\|#1\right\|",
    "abs absolutevalue vqty": r"\left|#1\right|",
    "floor": r"\left\lfloor #1\right\rfloor",
    "ceil": r"\left\lceil #1\right\rceil",
    "llbracket": r"[\![",
    "rrbracket": r"]\!]",
    "nicefrac sfrac": "{}^{#1}/_{#2}",
    "idotsint": r"\int\cdots\int",
    **_each("\\@", "varepsilon:eps square:qed ldots:hdots,mathellipsis"),
    # Escaped for Markdown.
    "'": "'",
    "*": "*",
    "-": "",
}
_KATEX: dict[str, str | _Forms] = {
    **_each(
        "\\@",
        """exists:exist in:isin subset:sub subseteq:sube supseteq:supe emptyset:empty infty:infin pm:plusmn cdot:sdot
        langle:lang rangle:rang leftarrow:larr Leftarrow:lArr,Larr rightarrow:rarr Rightarrow:rArr,Rarr
        leftrightarrow:harr,lrarr Leftrightarrow:hArr,Harr,lrArr,Lrarr uparrow:uarr Uparrow:uArr,Uarr downarrow:darr
        Downarrow:dArr,Darr aleph:alef,alefsym wp:weierp vartheta:thetasym Re:real Im:image bullet:bull S:sect
        dagger:dag ddagger:ddag,Dagger clubsuit:clubs diamondsuit:diamonds heartsuit:hearts spadesuit:spades
        coloneqq:colonequals eqqcolon:equalscolon Coloneqq:coloncolonequals Eqqcolon:equalscoloncolon
        coloneq:colonminus Coloneq:coloncolonminus eqcolon:minuscolon Eqcolon:minuscoloncolon dblcolon:coloncolon
        Colonapprox:coloncolonapprox Colonsim:coloncolonsim ::medspace ;:thickspace enspace:enskip
        small:footnotesize""",
    ),
    **_each(
        r"\mathrm{@}", "A:Alpha B:Beta E:Epsilon Z:Zeta H:Eta I:Iota K:Kappa M:Mu N:Nu O:Omicron P:Rho T:Tau X:Chi"
    ),
    **_each(r"\operatorname{@}", ":arctg,arcctg,ch,cosec,cotg,ctg,cth,sh,tg,th"),
    **_each(r"\mathrel{@}", r"::ratio,vcentcolon ∌:notni ↤:mapsfrom ⊶:origof ⊷:imageof \sim::simcolon"),
    **_each(r"\mathrel{@}", r"\sim:::simcoloncolon \approx::approxcolon \approx:::approxcoloncolon"),
    **_each(r"\textcolor{@}{#1}", ":blue,gray,green,orange,pink,purple,red"),
    **_each(r"\mathop{@}\nolimits", "∯:oiint ∰:oiiint"),
    **_each("@", "£:pounds,mathsterling ©:copyright Å:AA ⦃:lBrace ⦄:rBrace `:lq ':rq"),
    "plim": r"\operatorname*{plim}",
    "operatornamewithlimits": r"\operatorname*{#1}",
    "utilde": r"\underset{\sim}{#1}",
    "widecheck": r"\check{#1}",
    "underbar": r"\underline{\text{#1}}",
    "KaTeX": r"\text{KaTeX}",
    "allowbreak nobreak relax": "",
}
_BRAKET: dict[str, str | _Forms] = {
    "bra": {"* #": r"\bra{#1}", "#": r"\langle#1\mid"},
    "ket": {"* #": r"\ket{#1}", "#": r"\mid#1\rangle"},
    "braket": {"size # {}": r"\left\langle #1\middle|#2\right\rangle", "* #": r"\braket{#1}", "#": r"\langle#1\rangle"},
    "ketbra": {"* #": r"\outerproduct{#1}", "# #": r"\outerproduct{#1}{#2}"},
    "Bra": r"\bra{#1}",
    "Ket": r"\ket{#1}",
    "Braket": r"\langle#1\rangle",
    "Ketbra": r"\outerproduct{#1}{#2}",
    "set Set": r"\{#1\}",
}
_PHYSICS: dict[str, str | _Forms] = {
    "dv derivative": _derivative(r"\mathrm{d}"),
    "pdv pderivative partialderivative": _derivative(r"\partial ", has_mixed=True),
    "fdv fderivative functionalderivative": _derivative(r"\delta "),
    "dd differential": {"[]": r"\mathrm{d}^{#1}", "": r"\mathrm{d}"},
    "variation": {"[]": r"\delta^{#1}", "": r"\delta"},
    "flatfrac": r"\left.#1\middle/#2\right.",
    "vb vectorbold": {"* #": r"\boldsymbol{#1}", "#": r"\mathbf{#1}"},
    "va vectorarrow": {"* #": r"\vec{\boldsymbol{#1}}", "#": r"\vec{\mathbf{#1}}"},
    "vu vectorunit": {"* #": r"\hat{\boldsymbol{#1}}", "#": r"\hat{\mathbf{#1}}"},
    "grad gradient vnabla": r"\nabla",
    "divergence": r"\nabla\cdot",
    "curl": r"\nabla\times",
    "laplacian": r"\nabla^2",
    **_each("\\@", "cdot:vdot,dotproduct times:cross,crossproduct Im:imaginary"),
    "qty quantity": {
        "size ()": r"\left(#1\right)",
        "size []": r"\left[#1\right]",
        "size ||": r"\left|#1\right|",
        "{} {}": r"\SI{#1}{#2}",  # siunitx has a command of the same name
        "size {}": r"\left\{#1\right\}",
    },
    "pqty": r"\left(#1\right)",
    "bqty": r"\left[#1\right]",
    "Bqty": r"\left\{#1\right\}",
    "eval evaluated": {"size (|": r"\left(#1\right|", "size [|": r"\left[#1\right|", "size #": r"\left.#1\right|"},
    "order": {"size #": r"\mathcal{O}\left(#1\right)"},
    "comm commutator": {"size # #": r"\left[#1,#2\right]"},
    "acomm anticommutator poissonbracket": {"size # #": r"\left\{#1,#2\right\}"},
    "principalvalue": r"\mathcal{P}",
    "PV": r"\operatorname{P.V.}",
    "innerproduct": {"size # {}": r"\left\langle #1\middle|#2\right\rangle", "size #": r"\innerproduct{#1}{#1}"},
    "outerproduct dyad": {
        "size # {}": r"\left|#1\right\rangle\!\left\langle #2\right|",
        "size #": r"\outerproduct{#1}{#1}",
    },
    "expval expectationvalue": {"size # {}": r"\matrixelement{#2}{#1}{#2}", "size #": r"\left\langle #1\right\rangle"},
    "mel matrixel matrixelement": {"size # # #": r"\left\langle #1\middle|#2\middle|#3\right\rangle"},
    "mqty matrixquantity": _matrix("matrix"),
    "smqty smallmatrixquantity": _matrix("smallmatrix"),
    **_each(
        r"\begin{@matrix}#1\end{@matrix}",
        """p:pmqty,Pmqty b:bmqty v:vmqty,mdet,matrixdeterminant
        psmall:spmqty,sPmqty bsmall:sbmqty vsmall:svmqty,smdet""",
    ),
    "imat identitymatrix": {"#": matrix_entries.identity},
    "xmat xmatrix": {"* # # #": matrix_entries.indexed, "# # #": matrix_entries.constant},
    "zmat zeromatrix": {"# {}": r"\xmatrix{0}{#1}{#2}", "#": r"\xmatrix{0}{#1}{#1}"},
    "dmat diagonalmatrix": dict.fromkeys(("[] #", "#"), matrix_entries.diagonal),
    "admat antidiagonalmatrix": dict.fromkeys(("[] #", "#"), matrix_entries.antidiagonal),
    "pmat paulimatrix": {
        f"{{ {index} }}": entries
        for indices, entries in {"0": r"1&0\\0&1", "1x": r"0&1\\1&0", "2y": r"0&-i\\i&0", "3z": r"1&0\\0&-1"}.items()
        for index in indices
    },
    "qq qqtext": {"* #": r"\text{#1}\quad", "#": r"\quad\text{#1}\quad"},
    "qc qcomma": r",\quad",
    "qcc": {"*": r"\qqtext*{c.c.}", "": r"\qqtext{c.c.}"},
    **{
        f"q{word}": {"*": rf"\qqtext*{{{word}}}", "": rf"\qqtext{{{word}}}"}
        for word in """if then else otherwise unless given using assume since let for all even odd integer and or
            as in""".split()  # noqa: SIM905
    },
    **{
        name[1:]: _with_power(name)
        for name in commands("sin cos tan csc sec cot sinh cosh tanh coth arcsin arccos arctan log ln")
    },
}
_SIUNITX: dict[str, str | _Forms] = {
    "SI": dict.fromkeys(("[] # #", "# #"), siunitx.quantity),
    "si unit": dict.fromkeys(("[] #", "#"), siunitx.unit),
    "num": dict.fromkeys(("[] #", "#"), siunitx.number),
    "ang": r"#1^\circ",
}

# Their look would mislead the checker: `\comm{A}{B}` is no vector, and the `\delta` of `\fdv` no factor.
SHOWN_ONLY = commands("""
    ang fdv fderivative functionalderivative variation flatfrac comm commutator acomm anticommutator
    poissonbracket principalvalue utilde span Res
""")
# Names that mean something else, or might, unless the notes ask for a package.
_BY_PACKAGE = {
    "physics": table("""
        divergence:div innerproduct:braket,ip outerproduct:ketbra,op expectationvalue:ev variation:var
        crossproduct:cp poissonbracket:pb principalvalue:pv
    """),
    "colorv2": table("textcolor:color"),
}
_PACKAGES = re.compile(r"\\(?:require|usepackage|RequirePackage)\s*(?:\[[^\[\]]*\])?\s*\{([\w\s,-]*)\}")


def _chained(forms: Iterable[Macro]) -> Macro | None:
    chain = None
    for form in reversed(list(forms)):
        chain = replace(form, otherwise=chain) if chain or form.otherwise else form
    return chain


def _row(row: str | _Forms) -> Macro | None:
    if isinstance(row, str):
        return macro(row, len(set(re.findall(r"#\d", row))))
    return _chained(
        Macro(tuple(pattern.split()), token_texts(body))
        if isinstance(body, str)
        else Macro(tuple(pattern.split()), (), build=body)
        for pattern, body in row.items()
    )


BUILT_IN = {
    f"\\{name}": defined
    for rows in (_COMMON, _KATEX, _BRAKET, _PHYSICS, _SIUNITX)
    for names, row in rows.items()
    if (defined := _row(row))
    for name in names.split()
}


def lacking_from(known: Container[str]) -> dict[str, Macro]:
    """The macros for a reader that has some commands of its own. Of those it needs only the special forms."""
    needed = {
        name: _chained(form for form in defined.forms if not form.is_plain) if name in known else defined
        for name, defined in BUILT_IN.items()
    }
    return {name: defined for name, defined in needed.items() if defined}


def macros_in(text: str) -> dict[str, Macro]:
    """The macros that a text defines, and those of the packages that it asks for."""
    packages = [name.strip() for names in _PACKAGES.findall(text) for name in names.split(",")]
    aliases = {name: macro(f"\\{full}") for each in packages for name, full in _BY_PACKAGE.get(each, {}).items()}
    return aliases | definitions_in(text)
