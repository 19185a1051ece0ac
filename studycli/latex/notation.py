"""What signs and names mean. A new spelling is a row here."""


def _spellings(rows: str) -> dict[str, str]:
    """Read `meaning:spelling,spelling` entries. A meaning is also a spelling of itself."""
    entries = [entry.partition(":") for entry in rows.split()]
    return {name: meaning for meaning, _, names in entries for name in (meaning, *names.split(",")) if name}


FUNCTIONS = _spellings("""
    sin:sen cos tan:tg cot:ctg,cotg,cotan sec csc:cosec arcsin:asin,arcsen arccos:acos
    arctan:atan,arctg arccot arcsec arccsc
    sinh:sh,senh cosh:ch tanh:th,tgh coth sech csch:cosech
    arsinh:arcsinh,asinh arcosh:arccosh,acosh artanh:arctanh,atanh
    arcoth:arccoth,acoth arsech:arcsech,asech arcsch:arccsch,acsch
    exp log ln lg erf erfc sgn:sign,sg Re Im det tr:Tr,trace diag gcd lcm min max abs
""")
INVERSES = {name: f"arc{name}" for name in ("sin", "cos", "tan", "cot", "sec", "csc")}
INVERSES |= {name: f"ar{name}" for name in ("sinh", "cosh", "tanh", "coth", "sech", "csch")}
OPTIMISERS = _spellings("""
    min:minimize,minimise max:maximize,maximise inf sup argmin argmax
""")
# Names that people type without a backslash.
BARE_NAMES = list(
    _spellings("""
    arcsin arccos arctan argmin argmax sinh cosh tanh sin cos tan exp log det min max lim gcd lcm
    Var Cov var cov ln tr
""")
)

# Signs that are typed as several characters.
LIGATURES = {"...": "…", "···": "⋯", ":=": "≔", "=:": "≕", "<=": "≤", ">=": "≥", "==": "=", "->": "→", "=>": "⇒"}
# Words that are typed as letters and stops, in any font.
ABBREVIATIONS = ("s.t.", "i.e.", "e.g.")

ORDERS = "<>≤≥"
CONVERSES = {"<": ">", ">": "<", "≤": "≥", "≥": "≤", "⊆": "⊇", "⊇": "⊆"}
DEFINING = "≔≜≕≐"
COMPARISONS = "=≈≡≠" + ORDERS
RELATIONS = COMPARISONS + DEFINING + "≃≅≢∼∝≪≫≺≻⪯⪰≍≲≳≮≯≰≱≁≇∈∉∋⊂⊃⊆⊇⊊⊋⊈⊥∥∦∣∤→←↦:⊢⊨"
# Signs that join statements, and the words that they stand for.
CONNECTIVES = {"⇒": "hence", "⇔": "hence", "∴": "hence", "⇐": "because", "∵": "because", "∀": "for all"}
CONNECTIVES |= {"∃": "there exists", ";": ",", "?": "?", "∧": "and", "∨": "or"}
# Within a formula of logic, the arrows are turned into these two, so that they are no relations.
IMPLIES, EQUIVALENT = "⟶", "⟷"
LOGICAL = "∧∨" + IMPLIES + EQUIVALENT
SET_OPERATIONS = "∪∩∖△⊕"
# Single words in \text that join statements. Any other single word is a name.
JOINING_WORDS = frozenset(
    """and or if iff for where with when whenever then so thus hence since as otherwise else let given
    while unless but by is in at on of to subject such that s.t. st
    i.e. e.g. und oder für et ou si pour""".split()  # noqa: SIM905
)
# Remarks over an equals sign that make it a definition, a demand or a question.
STIPULATIONS = frozenset(("def", "def.", "Δ", "△", "!", "?", "set"))

BRACKETS = {"(": ")]", "[": "])", "{": "}", "⟨": "⟩", "⌊": "⌋", "⌈": "⌉", "⟦": "⟧"}
CURRENCIES = "$€£¥"
DOTS = "…⋯⋮⋱"
# As a subscript on a bracket.
POSITIVE_PART = "+"
TRANSPOSES = ("T", "⊤")
# What a colon between numbers is turned into, so that it is no relation.
RATIO = "∶"

# Operators that are compared by name, and never evaluated.
NAMED_OPERATORS = _spellings("""
    E:𝔼 P:ℙ,Pr,Prob Var:var,𝕍 Cov:cov Corr:corr,Cor,cor SD:sd,std Bias:bias dim ker:Ker,null,Null,Nul
    im:Im,col,Col rank:rk,rg,Rank,rang nullity span:Span,Vect adj:Adj div curl:rot deg arg:Arg proj
""")
# Units that go with a constant in a formula, as in `-13.6 eV / n²`.
CUSTOMARY_UNITS = frozenset(("eV", "MeV", "dB", "V", "nm"))
