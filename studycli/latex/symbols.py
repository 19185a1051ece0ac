"""How each LaTeX command looks. What it means is in `notation`."""

import unicodedata
from functools import cache


def table(rows: str) -> dict[str, str]:
    """Read `glyph:name,name` entries into {command: glyph}."""
    pairs = [
        (f"\\{name}", entry.rpartition(":")[0])
        for entry in rows.split()
        for name in entry.rpartition(":")[2].split(",")
    ]
    assert len(dict(pairs)) == len(pairs), "a spelling is claimed twice"
    return dict(pairs)


def commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


LETTERS = table("""
    α:alpha β:beta γ:gamma δ:delta ε:epsilon,varepsilon ζ:zeta η:eta θ:theta ϑ:vartheta ι:iota
    κ:kappa,varkappa λ:lambda μ:mu ν:nu ξ:xi ο:omicron π:pi ϖ:varpi ρ:rho,varrho σ:sigma ς:varsigma τ:tau
    υ:upsilon φ:phi,varphi χ:chi ψ:psi ω:omega Γ:Gamma,varGamma Δ:Delta,varDelta Θ:Theta,varTheta
    Λ:Lambda,varLambda Ξ:Xi,varXi Π:Pi,varPi Σ:Sigma,varSigma Υ:Upsilon Φ:Phi,varPhi Ψ:Psi,varPsi
    Ω:Omega,varOmega ℓ:ell ħ:hbar,hslash ı:imath ȷ:jmath ℵ:aleph ℶ:beth ℘:wp
""")

SIGNS = table("""
    ±:pm ∓:mp ×:times ÷:div ·:cdot,cdotp,centerdot *:ast ⋆:star ∘:circ •:bullet ⊙:odot ⊗:otimes ⊕:oplus
    ⊖:ominus ⊘:oslash ∩:cap ∪:cup ⊔:sqcup ⊓:sqcap ⊎:uplus ∖:setminus,backslash,smallsetminus ∧:wedge,land
    ∨:vee,lor ¬:neg,lnot †:dagger,dag ‡:ddagger ⊤:top,intercal ⊥:perp,bot ′:prime °:degree ⋄:diamond
    ≤:le,leq,leqslant,leqq ≥:ge,geq,geqslant,geqq <:lt >:gt ≠:ne,neq ≈:approx,thickapprox,approxeq ≃:simeq
    ≅:cong ≡:equiv ∼:sim,thicksim ∝:propto,varpropto ≪:ll ≫:gg ≺:prec ≻:succ ⪯:preceq,preccurlyeq
    ⪰:succeq,succcurlyeq ≔:coloneqq,coloneq ≕:eqqcolon ≜:triangleq ≐:doteq ≍:asymp ≲:lesssim,lessapprox
    ≳:gtrsim,gtrapprox ≮:nless ≯:ngtr ≰:nleq ≱:ngeq ≁:nsim ≇:ncong ∈:in ∉:notin ∋:ni ⊂:subset ⊃:supset
    ⊆:subseteq ⊇:supseteq ⊊:subsetneq ⊋:supsetneq ⊈:nsubseteq ⊑:sqsubseteq ⊒:sqsupseteq ∣:mid ∤:nmid
    ∥:parallel ∦:nparallel ⊢:vdash ⊣:dashv ⊨:models,vDash ⊲:triangleleft,lhd ⊴:trianglelefteq ⊳:triangleright
    ⋊:rtimes ⋉:ltimes ⋈:bowtie →:to,rightarrow,longrightarrow ←:gets,leftarrow,longleftarrow
    ↔:leftrightarrow,longleftrightarrow ⇒:Rightarrow,Longrightarrow,implies ⇐:Leftarrow,Longleftarrow,impliedby
    ⇔:Leftrightarrow,Longleftrightarrow,iff ↦:mapsto,longmapsto ↑:uparrow ↓:downarrow ⇑:Uparrow ⇓:Downarrow
    ↗:nearrow ↘:searrow ↙:swarrow ↖:nwarrow
    ↪:hookrightarrow ↠:twoheadrightarrow ⇝:leadsto,rightsquigarrow ⇀:rightharpoonup
    ⇌:rightleftharpoons ⇉:rightrightarrows ↛:nrightarrow ⇏:nRightarrow ∀:forall ∃:exists ∄:nexists
    ∴:therefore ∵:because ∞:infty ∂:partial ∇:nabla ∅:emptyset,varnothing ∠:angle,measuredangle
    △:triangle,bigtriangleup ▽:bigtriangledown,triangledown □:square,Box ■:blacksquare,qed ◇:Diamond,lozenge
    ✓:checkmark ∁:complement ♯:sharp ♭:flat ♣:clubsuit ♠:spadesuit ♡:heartsuit ♢:diamondsuit §:S ¶:P
    …:dots,ldots,dotsc,dotso ⋯:cdots,dotsb,dotsm,dotsi ⋮:vdots ⋱:ddots ::colon .:ldotp
    ∑:sum ∏:prod ∐:coprod ∫:int,smallint  ∬:iint ∭:iiint ∮:oint ∯:oiint ∰:oiiint ⋃:bigcup ⋂:bigcap ⋀:bigwedge
    ⋁:bigvee ⨁:bigoplus
    ⨂:bigotimes ⨆:bigsqcup ⨀:bigodot {:{,lbrace }:},rbrace [:lbrack ]:rbrack ⟨:langle ⟩:rangle ⌊:lfloor
    ⌋:rfloor ⌈:lceil ⌉:rceil ⟦:llbracket ⟧:rrbracket |:vert,lvert,rvert ‖:|,Vert,lVert,rVert
    %:% $:$ #:# &:& _:_
""")

# Signs that can be shown, though the checker gives them no meaning.
RARE_SIGNS = table("""
    ★:bigstar ⊄:nsubset ⊉:nsupseteq ⊏:sqsubset ⊐:sqsupset ⊬:nvdash ⊭:nvDash ⊩:Vdash ⊻:veebar ⊼:barwedge ⊞:boxplus
    ⊠:boxtimes ⊛:circledast ≀:wr ⨿:amalg ⨄:biguplus ∯:oiint ⋘:lll ⋙:ggg ≶:lessgtr ≷:gtrless ⫫:Perp ↕:updownarrow
    ⇕:Updownarrow ⇄:rightleftarrows ⇆:leftrightarrows ⇋:leftrightharpoons ↩:hookleftarrow ↣:rightarrowtail
    ⇎:nLeftrightarrow ⇍:nLeftarrow ↚:nleftarrow ↺:circlearrowleft ↻:circlearrowright ⋰:iddots ○:bigcirc
    ▲:blacktriangle ▶:blacktriangleright ◆:blacklozenge ♮:natural ⌢:frown ⌣:smile ℧:mho Å:AA £:pounds €:euro ¥:yen
    ©:copyright ℷ:gimel ϝ:digamma ϕ:straightphi ϵ:straightepsilon ϱ:curlyrho ϰ:curlykappa
""")

# Characters that stand for another, as typed on a keyboard or pasted from a page.
LOOKALIKES = {
    "−": "-", "–": "-", "⋅": "·", "∗": "*", "’": "′", "'": "′", "ϕ": "φ", "ϵ": "ε", "µ": "μ", "⩽": "≤",
    "⩾": "≥", "（": "(", "）": ")", "，": ",", "＝": "=", "。": ".", "∆": "Δ",
}  # fmt: skip

WORDS = commands("""
    sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth exp log ln lg det dim ker deg hom gcd
    min max sup inf lim limsup liminf arg Pr Re Im mod
""")

FONTS = table("""
    bold:mathbf,boldsymbol,pmb,bold,mathbfit,symbf upright:mathrm,mathsf,mathtt,operatorname,mathup
    italic:mathit,mathnormal script:mathcal,mathscr double:mathbb,Bbb fraktur:mathfrak,frak
""")
FONT_SWITCHES = table("bold:bf upright:rm,sf,tt italic:it script:cal")
TEXT_FONTS = table("upright:text,textrm,textnormal,textsf,texttt,textup,textsc,mbox,hbox italic:textit,emph")
TEXT_FONTS["\\textbf"] = "bold"

ACCENTS = table("""
    \u0302:hat,widehat \u0304:bar,overline \u0303:tilde,widetilde \u20d7:vec,overrightarrow \u0307:dot
    \u0308:ddot \u030c:check \u0306:breve \u0301:acute \u0300:grave \u030a:mathring \u20d6:overleftarrow
    \u0332:underline \u0338:cancel,bcancel,xcancel
""")
# An accent is written with the first of its commands.
ACCENT_COMMANDS = {mark: name for name, mark in reversed(ACCENTS.items())}

# Widths in eighteenths of an em.
SPACES = {"\\,": 3, "\\:": 4, "\\>": 4, "\\;": 5, "\\ ": 6, "\\\n": 6, "\\\t": 6, "~": 6, "\\space": 6}
SPACES |= {"\\thinspace": 3, "\\enspace": 9, "\\quad": 18, "\\qquad": 36}

# A sized delimiter opens, closes, or does not say.
SIZERS = table("""
    open:left,bigl,Bigl,biggl,Biggl close:right,bigr,Bigr,biggr,Biggr
    :middle,big,Big,bigg,Bigg,bigm,Bigm,biggm,Biggm
""")
SIDED_BARS = table("open:lvert,lVert close:rvert,rVert")

# Commands that change nothing in what a formula says, with the number of arguments to drop.
COSMETIC = dict.fromkeys(
    commands("""
        displaystyle textstyle scriptstyle scriptscriptstyle limits displaylimits nolimits nonumber notag ! hline strut
        mathstrut allowbreak small large Large LARGE huge Huge tiny normalsize footnotesize scriptsize relax
        negthinspace hfill qedhere boxed mathop mathinner mathrel mathbin mathord mathopen mathclose mathpunct
        mathclap mathllap mathrlap smash ensuremath
    """),
    0,
) | dict.fromkeys(commands("label tag phantom hphantom vphantom color textcolor vspace require cline"), 1)

# Environments that only arrange lines, with the number of arguments to drop.
LINE_ENVIRONMENTS = {"alignat": 1, "alignedat": 1} | dict.fromkeys(
    ("equation", "align", "aligned", "split", "gather", "gathered", "multline", "eqnarray", "flalign"), 0
)
LINE_ENVIRONMENTS["displaymath"] = 0
# Tables, with their brackets.
TABLES = {"matrix": "", "smallmatrix": "", "array": "", "subarray": "", "pmatrix": "()", "bmatrix": "[]"}
TABLES |= {"psmallmatrix": "()", "bsmallmatrix": "[]", "vsmallmatrix": "||"}
TABLES |= {"Bmatrix": "{}", "vmatrix": "||", "Vmatrix": "‖‖", "cases": "{", "dcases": "{"}

_UNICODE_FONTS = {"bold": "BOLD", "script": "SCRIPT", "double": "DOUBLE-STRUCK", "fraktur": "FRAKTUR"}


@cache
def styled(letter: str, font: str) -> str:
    """The Unicode character for a letter or digit in a font, or the plain one if there is none."""
    if font not in _UNICODE_FONTS or len(letter) != 1:
        return letter
    name = unicodedata.name(letter, "").removeprefix("LATIN ").removeprefix("GREEK ").replace("LETTER ", "")
    style = _UNICODE_FONTS[font]
    # A few, such as ℝ, were in Unicode before the rest and have older names.
    for prefix in (f"MATHEMATICAL {style}", style.replace("FRAKTUR", "BLACK-LETTER")):
        try:
            return unicodedata.lookup(f"{prefix} {name}")
        except KeyError:
            continue
    return letter


@cache
def font_of(character: str) -> str:
    name = unicodedata.name(character, "").replace("BLACK-LETTER", "FRAKTUR")
    fonts = (font for font, style in _UNICODE_FONTS.items() if style in name and character != "ℓ")
    return next(fonts, "")


@cache
def unstyled(name: str) -> str:
    """A name with its first letter out of its font."""
    return unicodedata.normalize("NFKC", name[0]) + name[1:] if name and font_of(name[0]) else name
