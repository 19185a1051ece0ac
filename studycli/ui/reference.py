"""The library's entries, typeset."""

from collections import Counter
from collections.abc import Sequence

from rich.padding import Padding

from studycli.references.library import Article
from studycli.references.lookup import meanings
from studycli.ui.console import out, plural, styled
from studycli.ui.sides import CardSide

# The rest of what is found is only listed.
_MAX_SHOWN = 5


def print_articles(found: Sequence[Article]) -> None:
    for article in found[:_MAX_SHOWN]:
        out.print(styled((article.title, "bold cyan"), (f"  {article.subject}", "dim")))
        main, _, others = article.answer.partition("\n\n")
        shown = f"${main}$" if main.count("$") == 2 and main[0] == main[-1] == "$" else main
        for side in filter(None, (article.question, shown, others)):
            out.print(Padding(CardSide(side, {}), (0, 0, 1, 2), expand=False))
        if letters := "; ".join(meanings(article)):
            out.print(Padding(CardSide(letters, {}), (0, 0, 1, 2), style="dim", expand=False))
    if rest := found[_MAX_SHOWN:]:
        out.print(styled((f"And {len(rest):,} more:", "bold")))
        out.print(styled("\n".join(f"  {each.title}" for each in rest)))


def print_subjects(found: Sequence[Article]) -> None:
    for subject, count in Counter(each.subject for each in found).items():
        out.print(styled((f"{count:>5}  ", "dim"), subject))
    out.print(f"{plural(len(found), 'result')}. Name one or its subject, as in `studycli reference gaussian`.")
