"""Each example is a file, and the (front, back) of every card in it."""

SR = "#flashcards\n\n"
DUE = "<!--SR:!2032-06-01,9,250-->"


def block(*lines):
    return "\n".join(["START", *lines, "END\n"])


EXAMPLES = {
    # Obsidian_to_Anki
    "block": (block("Basic", "Half of 8?", "", "Back: 4", "Tags: a", "<!--ID: 17-->"), [("Half of 8?", "4")]),
    "named first field": (block("Basic", "Front: q", "Back:", "- a", "  - b"), [("q", "- a\n  - b")]),
    "fields in any order": (block("Basic", "Back: a", "Front: q"), [("q", "a")]),
    "a colon is no field": (block("Basic", "Solve: x", "Back: 1", "Check: y"), [("Solve: x", "1\nCheck: y")]),
    "unknown type": (block("Vocab", "Word: Hund", "Meaning: dog", "Use: rare"), [("Hund", "dog\n\n**Use:** rare")]),
    "translated type": (block("Einfach", "Hund?", "Rückseite: dog"), [("Hund?", "dog")]),
    "reversed": (block("Basic (and reversed card)", "q", "Back: a"), [("q", "a"), ("a", "q")]),
    "reverse not opted": (block("Basic (optional reversed card)", "q", "Back: a"), [("q", "a")]),
    "reverse opted": (
        block("Basic (optional reversed card)", "q", "Back: a", "Add Reverse: y"),
        [("q", "a"), ("a", "q")],
    ),
    "a word that begins with END": (block("Basic", "q", "Back:", "ENDOCRINE"), [("q", "ENDOCRINE")]),
    "text after END": ("START\nBasic\nq\nBack: a\nEND.", [("q", "a")]),
    "markers in code": (block("Basic", "q", "Back: ```\nEND\n\nSTART\n```"), [("q", "```\nEND\n\nSTART\n```")]),
    "quoted block": ("> START\n> Basic\n> q\n> Back: a\n> b\n> END", [("q", "a\nb")]),
    "bare id": (block("Basic", "q", "Back: a", "ID: 17"), [("q", "a")]),
    "frozen": ("FROZEN - Basic:\nBack: Ch. 2\n\n" + block("Basic", "q", "Back: a"), [("q", "a\nCh. 2")]),
    "deleted": ("DELETE\n<!--ID: 17-->\n", []),
    "inline": (
        "So STARTI [Basic] q Back: a Tags: t <!--ID: 17--> ENDI and STARTI [Basic] r Back: PENDING ENDI",
        [("q", "a"), ("r", "PENDING")],
    ),
    "curly": (
        block("Cloze", "{a} {c1|$\\{b\\}$} `{c}`", "Back Extra: more"),
        [("a [...] `{c}`", "a $\\{b\\}$ `{c}`\n\nmore"), ("[...] $\\{b\\}$ `{c}`", "a $\\{b\\}$ `{c}`\n\nmore")],
    ),
    "a set beside a cloze": (block("Cloze", "{1, 2} has {{c1::two}}"), [("{1, 2} has [...]", "{1, 2} has two")]),
    "cloze in code": (block("Cloze", "`a {{c1::+}} b`"), [("`a [...] b`", "`a + b`")]),
    # obsidian-spaced-repetition
    "one line": (SR + "- q::a\nr ::: b ^x1y2z3", [("q", "a"), ("r", "b"), ("b", "r")]),
    "one line needs a sign": ("q::a and ==b==", []),
    "one line under a deck": ("TARGET DECK: A::B\nq::a", [("q", "a")]),
    "no separator": (
        SR + "$x :: y$ `a::b` [[a::b]] (k:: v)\n#a::b\nTags: a::b\nup:: [[Home]]\n\n::: note\n\na == b or c == d",
        [],
    ),
    "a phrase after a field's name": (
        SR + "source:: where a river starts\ntype:: book",
        [("source", "where a river starts")],
    ),
    "beside brackets and tags": (SR + "[0,1) #t::not (0,1]", [("[0,1) #t", "not (0,1]")]),
    "a standard name": ("TARGET DECK: A\nUse std::vector.\nDoes std::sort copy?::no", [("Does std::sort copy?", "no")]),
    "std as a question": (SR + "std::standard deviation", [("std", "standard deviation")]),
    "a sentence among other cards of a line": (
        "TARGET DECK: A\nQ: q\nA: a\n---\nr::b\nThe heart::pumps the blood.",
        [("q", "a"), ("r", "b"), ("The heart", "pumps the blood.")],
    ),
    "brackets that are no link": (
        SR + "[[P|see]] [[2031-01-05]]::x[[i]] [[1, 2]]",
        [("see 2031-01-05", "x[[i]] [[1, 2]]")],
    ),
    "several lines": (SR + "# Title\nq\nr\n ?\nstd::sort\nb\n\nprose", [("q\nr", "std::sort\nb")]),
    "a lone mark in any file": ("q\n??\na", [("q", "a"), ("a", "q")]),
    "below a rule": ("---\n\n#flashcards\nq::a\n\n---", [("q", "a")]),
    "indented": ("  - q\n  - r\n  ?\n  a\n    b", [("- q\n- r", "a\n  b")]),
    "one line above": (SR + "q::a\nr\n?\nb", [("q", "a"), ("r", "b")]),
    "schedules part cards": (SR + "q\n?\na\n<!--SR:!2031-01-05,4,270-->\nr\n?\nb", [("q", "a"), ("r", "b")]),
    "set off": (SR + "q\n\n$$x$$\n?\na\n\n|b|\n|-|\n|c|\n\nprose", [("q\n\n$$x$$", "a\n\n|b|\n|-|\n|c|")]),
    "set off for the next": (SR + "q\n?\na\n\n$$x$$\n?\nb", [("q", "a"), ("$$x$$", "b")]),
    "blank in a fence": (SR + "q\n?\n```\na\n\n?\n```", [("q", "```\na\n\n?\n```")]),
    "in a callout": (SR + "> [!note]\n> q\n> ?\n> a\n>\n> b", [("q", "a\n\nb")]),
    "in a question callout": (SR + "> [!question]\n> q\n> ?\n> a", [("q", "a")]),
    "schedule in a callout": (SR + "q::a\n> [!sr|card-metadata]\n> <!--SR:!2031-01-05,4,270-->", [("q", "a")]),
    "highlights": (SR + "# T\n==a== and ==b;;hint==", [("[...] and b", "a and b"), ("a and [hint]", "a and b")]),
    "numbered highlights": (SR + "==1;;a== ==1;;b::c;;h== **d**", [("[...] [h] **d**", "a b::c **d**")]),
    "no highlight": (SR + "Title\n=====\n\n$a==b$, $c==d$ a==b or c==d http://e.test/?a==&b==", []),
    # hashcards and repeater
    "q and a": ("Intro\n\nQ: q\n\nr\nA: a\n\nb::c\n---\nd::e", [("q\n\nr", "a\n\nb::c"), ("d", "e")]),
    "between rules": ("---\nQ: q\nA: a\n---", [("q", "a")]),
    "next section": ("## One\nQ: q\nA: a\n### Why\nb\n## Two\nprose", [("q", "a\n### Why\nb")]),
    "options": ("Q: q\nA: x\nB: y\nC: [z]\nA: B", [("q\nA: x\nB: y\nC: [z]", "B")]),
    "a drive": ("Q: q\nA: in\nC:\\dir\\[x]", [("q", "in\nC:\\dir\\[x]")]),
    "a stray dollar": ("Q: What is $?\nA: The status, not x$", [("What is $?", "The status, not x$")]),
    "brackets": (
        "C: \\[x^2\\] ![i](i.png) [l](u) [[w]] $[0,1]$ [$y$]",
        [("[x^2] ![i](i.png) [l](u) w $[0,1]$ [...]", "[x^2] ![i](i.png) [l](u) w $[0,1]$ $y$")],
    ),
    "brackets only in maths": ("C: $\\sqrt[3]{8} = [2]$", [("$\\sqrt[3]{8} = {[...]}$", "$\\sqrt[3]{8} = 2$")]),
    # Marks for any file
    "suffix": ("q\nr #card\na\n\nprose\n\n## s #flashcard #t\n\nb", [("q\nr", "a"), ("s", "b")]),
    "suffixes in a row": ("q #card\na\nr #card-reverse\nb", [("q", "a"), ("r", "b"), ("b", "r")]),
    "outline": ("- x\n- q #card\n  - a\n  - b\n- y", [("q", "- a\n- b")]),
    "no suffix": ("#flashcard\n\nA #cardiac note, and `#card`\nmore", []),
    "suffix on a cloze": ("{{c1::a}} b #card\n\nprose", [("[...] b", "a b")]),
    "nested": ("{{c1::a {{c2::b::h}}}} c", [("[...] c", "a b c"), ("a [h] c", "a b c")]),
    "two numbers": ("{{c1,2::a}} {{c2::b}}", [("[...] b", "a b"), ("[...] [...]", "a b")]),
    "in maths": ("$1 = {{c1::\\frac{a}{\\sqrt{b}}::h}}$", [("$1 = {[\\text{h}]}$", "$1 = \\frac{a}{\\sqrt{b}}$")]),
    "as an exponent": ("$x^{{c1::10}}$", [("$x^{{[...]}}$", "$x^{10}$")]),
    "before a letter": ("${{c1::\\pi}}r$", [("${[...]} r$", "$\\pi r$")]),
    "colons in maths": ("So {{c1:: $x :: y$ }}.", [("So [...].", "So $x :: y$.")]),
    "prices": ("{{c1::$5}} or {{c1::$6}}", [("[...] or [...]", "$5 or $6")]),
    "a gap is no link": ("{{c1::f}}(x)", [("[...] (x)", "f(x)")]),
    "a formula keeps its lead": ("Area:\n\n$${{c1::a}}$$", [("Area:\n\n$${[...]}$$", "Area:\n\n$$a$$")]),
    "no cloze": ("`{{c1::a}}` <!-- waive: old {{c1::a}} --> {{date}}", []),
    "links": (
        "Q: [[a]] [[b|c]] [[d#e]] [[f#^g]] `[[h]]`\nA: ![[i j.png|200]] ![[k.svg|alt]]",
        [("a c d > e f `[[h]]`", "![](<i j.png>) ![alt](k.svg)")],
    ),
    "mixed": (
        "Q: q\nA: a\n\nr #card\nb\n\n> [!question] s\n> c\n\n" + block("Basic", "t", "Back: d") + "\nu\n?\ne",
        [("q", "a"), ("r", "b"), ("s", "c"), ("t", "d"), ("u", "e")],
    ),
    # Signs that only look like marks
    "a short id outside a block": ("Q: q\nA: a\nID: 42", [("q", "a\nID: 42")]),
    "stray dollars": (SR + "d$::cut\ntea::3$, or\ncake::5$", [("d$", "cut"), ("tea", "3$, or"), ("cake", "5$")]),
    "stray ticks": (SR + "grave::a ` b\nkey::c ` d", [("grave", "a ` b"), ("key", "c ` d")]),
    "a heading set apart": (SR + "## Rank\n\n?\na", [("Rank", "a")]),
    "a heading set apart in any file": ("## Doubts\n\n?\n\nLater.", []),
    "a scheduled line below an answer": (
        SR + f"q\n?\na\nr::b\ns:::c\n{DUE}",
        [("q", "a"), ("r", "b"), ("s", "c"), ("c", "s")],
    ),
    "a scheduled answer of one line": (SR + f"q\n?\nx::xs\n{DUE}", [("q", "x::xs")]),
    "a loose card among blocks": (block("Basic", "q", "Back: a") + "\nr?\n?\n\nb", [("q", "a"), ("r?", "b")]),
    "cards in a comment": (SR + "q::a\n%% waive: drafts\nr::b\ns::c %%", [("q", "a")]),
    "a formula wraps on one card": (SR + "q::$a +\nb$", [("q", "$a +\nb$")]),
    "a colour is an answer": (SR + "red::#ff0000\nstate:: #done", [("red", "#ff0000")]),
    "a sign is no block": (SR + "q::> 5\nr::- 3\ns::-3", [("q", "\\> 5"), ("r", "\\- 3"), ("s", "-3")]),
    "schedule on the separator": (f"q\n? {DUE}\na", [("q", "a")]),
    "scheduled below an answer": (f"Q: q\nA: a\n\nr::b\ns::c\n{DUE}", [("q", "a"), ("r", "b"), ("s", "c")]),
    "scheduled right below an answer": (f"Q: q\nA: a\nr::b {DUE}", [("q", "a"), ("r", "b")]),
    "scheduled highlight": (f"Q: q\nA: a\n\nr ==b==\n{DUE}", [("q", "a"), ("r [...]", "r b")]),
    "an option in brackets": ("Q: q\nB) y\nC: [z]\nA: C\nC: r [b]", [("q\nB) y\nC: [z]", "C"), ("r [...]", "r b")]),
    "deleted block": (block("Basic", "q", "Back: a", "DELETE", "<!--ID: 17-->"), []),
    "deleted answer": ("Q: q\nA: a\nDELETE\n<!--ID: 17-->\n\nQ: r\nA:\nDELETE", [("r", "DELETE")]),
    "another is deleted": (block("Basic", "q", "Back: a") + "DELETE\n<!--ID: 17-->", [("q", "a")]),
    "highlights as curly clozes": (
        block("Cloze", "==2:a::h== ==c2|b== ==2:$c::d$=="),
        [("[h] [...] [...]", "a b $c::d$")],
    ),
    "an answer about tags": ("Q: q\nA: HTML Tags: b, i", [("q", "HTML Tags: b, i")]),
    "prices in highlights": (SR + "==$2== or ==4$==", [("[...] or 4$", "$2 or 4$"), ("$2 or [...]", "$2 or 4$")]),
    "prices in a cloze": ("{{c1::$2}} or {{c1::4$}}", [("[...] or [...]", "$2 or 4$")]),
    "a list of one": ("Q: q\nA:\n- a", [("q", "- a")]),
}
