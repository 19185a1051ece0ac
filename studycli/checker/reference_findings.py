"""Word what came of comparing a statement with a reference."""

from dataclasses import replace

from studycli.checker.edits import fitted
from studycli.checker.findings import Edit, Finding, Reference
from studycli.checker.judge import in_doubt
from studycli.checker.rules.table import RULE
from studycli.prose.keywords import words_in
from studycli.references.comparison import EntryComparison
from studycli.references.entry import Entry, Form
from studycli.references.glossary import keywords
from studycli.references.naming import Naming
from studycli.references.passage import NEUTRAL
from studycli.references.rewording import repaired
from studycli.references.search import Agreeing, Differing, differing_from

_MAX_UNREAD_SHOWN = 3
_ROUGHLY = ("≈", "≃")


def _cited(entry: Entry, form: Form) -> Reference:
    return Reference(entry.title, entry.file, form.line)


def _called(entry: Entry, form: Form) -> str:
    return f"{entry.file}:{form.line}" if entry.source else f"“{entry.title}”"


def agreeing(found: Agreeing) -> Finding:
    entry, form, match = found.comparison.entry, found.form, found.match
    renamed = ", ".join(
        f"{theirs.shown} for {ours.shown}" for ours, theirs, _ in match.pairs if ours.name != theirs.name
    )
    values = (f"{key} = {value}" for key, value in match.reference.special_case)
    finding = RULE["agrees"].found(f"{_called(entry, form)}, `{form.latex}`")
    assumptions = tuple(filter(None, (renamed, *values, *match.card.notes)))
    return replace(finding, assumptions=assumptions, reference=_cited(entry, form))


def answers_question(found: Agreeing) -> bool:
    """Whether the result is the one that its card asks for, as far as the words show."""
    comparison = found.comparison
    asked = comparison.passage.qualifiers - NEUTRAL
    is_known = 2 * len(asked & comparison.entry.vocabulary) > len(asked) or not asked
    return comparison.named.naming >= Naming.CLOSE or is_known or comparison.is_with_notes


def differing(found: Differing, is_checked_card: bool = False) -> Finding:
    """With `is_checked_card`, the reference is a card that is under check itself."""
    query, comparison, difference = found
    entry, prose = comparison.entry, query.passage.prose
    reworded, repair = repaired(found)
    where = f", at `{reworded.part}`" if reworded.part else ""
    finding = replace(
        RULE["differs"].found(f"{_called(entry, difference.form)} is `{reworded.latex}`; {difference.what}{where}"),
        reference=_cited(entry, difference.form),
        remark="either of the two may be the wrong one" if entry.source else None,
    )
    if repair:
        span, latex = repair
        document, place = prose.document, prose.document.source.locate(span)
        is_plain = span.of(document.scan.text) == span.of(document.source.text)
        edit = Edit(place, fitted(document, span, latex)) if is_plain else None
        finding = replace(
            finding, repair=f"agrees with `{latex}` in place of `{prose.quote(span)}`", edit=edit, span=place
        )
    if is_checked_card:
        return in_doubt(finding, RULE["may-differ"].found("that is a card under check too"), is_suspect=True)
    is_rough = query.piece.written.sign in _ROUGHLY and difference.form.written.sign not in _ROUGHLY
    # A formula from notes is read less surely than the library's. Its repair shows that it has been understood.
    if found.is_sure and not is_rough and (repair or not entry.source):
        return finding
    why = "it may be an approximation" if is_rough else difference.doubt or _why_unsure(comparison)
    return in_doubt(finding, RULE["may-differ"].found(why), is_suspect=True)


def other_result(asked: EntryComparison, found: Agreeing) -> Finding:
    """The finding on a card that asks for one result and gives another."""
    form, given, match = asked.entry.forms[0], found.comparison, found.match
    finding = RULE["other-result"].found(f"“{given.entry.title}”; {_called(asked.entry, form)} is `{form.latex}`")
    finding = replace(finding, reference=_cited(asked.entry, form))
    is_neighbour = asked.entry.file == given.entry.file and match.fitting >= len(match.pairs) - bool(match.card.subject)
    may_be_meant = given.named.by and not given.named.unread
    is_named = asked.named.naming is Naming.SURE
    if is_named and is_neighbour and not may_be_meant and not asked.other_settings:
        return finding
    if slip := differing_from(found.query, asked):
        return differing(slip)
    return in_doubt(finding, RULE["may-differ"].found(_why_unsure(asked)), is_suspect=is_named)


def _why_unsure(comparison: EntryComparison) -> str:
    passage, unread = comparison.passage, comparison.named.unread
    if comparison.named.naming < Naming.CLOSE:
        return "the text does not name that"
    sentence = passage.statement.sentence
    text = f"{passage.question} {passage.lead_text} {sentence.text} {sentence.heading}"
    shown = list(dict.fromkeys(word.lower() for word in words_in(text) if keywords(word) & unread))[:_MAX_UNREAD_SHOWN]
    return f"“{', '.join(shown)}” may call for another formula" if shown else "another formula may be meant"
