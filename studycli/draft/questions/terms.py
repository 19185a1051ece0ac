"""Ask for a term that a sentence marks and defines, or for a law that it names and states."""

import re
from collections.abc import Iterator

from studycli.draft.proposal import Proposal, Topic
from studycli.draft.reading import cues, english
from studycli.draft.reading.blocks import BlockKind
from studycli.draft.reading.english import ADVERB, CALLED
from studycli.draft.reading.lecture import Lecture, LectureSentence, passage
from studycli.draft.reading.markup import CLOSE, CODE, DISPLAY, INLINE, MATHS, OPEN, TERM, plain

_TERM = rf"(?P<article>(?:an?|the) )?(?P<term>{TERM}(?: \w+(?= is | are |\.))?)(?: {INLINE})?(?: \([^()]*\))?"
_OF = r"(?P<of> (?:of|for|between|on|in) [^,:;]{1,50}?)?"
_WHEN = cues.pattern(
    rf"""(?:we (?:say (?:that )?|call ))?(?P<thing>(?:an?|two) [^,:;]{{1,70}}?)
    [ ](?:(?:is|are) (?:said to be |called )?)?{_TERM}{_OF},? (?P<meaning>(?:iff?|when|whenever|provided)\b.*)"""
)
_WHAT = (
    cues.pattern(
        rf"""{_TERM}{_OF} (?:(?:is|are){ADVERB} (?:defined (?:as|to be) |(?=an? |the |any ))|refers? to |means )
        (?P<meaning>.+)"""
    ),
    cues.pattern(rf"(?P<meaning>(?:an?|the) .+?),? (?:is|are){ADVERB} (?:{CALLED}|said to be) {_TERM}{_OF}\.?$"),
)
_GLOSSARY_LINE = cues.pattern(
    rf"{OPEN}(?P<term>[^{CLOSE}:]+)(?::{CLOSE}|{CLOSE}(?::| [-–—]+)) (?P<meaning>(?:an?|the) .+)"
)
_LAW = cues.pattern(
    rf"""(?P<name>(?:\bthe (?:\S+ ){{0,4}}?|(?:(?-i:[A-Z])\S* |de |v[ao]n )?\S+['’]s? (?:\S+ ){{0,3}}?){OPEN}?<<result>>
    (?: of(?: [^\s,]+){{1,3}}?)?{CLOSE}?)(?:, which)? (?:states|says|asserts)(?: that,?|:) (?P<meaning>.+)"""
)
# In words, beside those of the term.
_LEAST_MEANING = 2


def proposals(lecture: Lecture) -> Iterator[Proposal]:
    for sentence in lecture.sentences:
        is_local = sentence.role in (BlockKind.THEOREM, BlockKind.PROOF, BlockKind.EXAMPLE)
        if sentence.is_teaching and not is_local and not re.search(CODE, sentence.text):
            asked = _in_english(lecture, sentence) if lecture.is_english else _in_any_language(sentence)
            if asked and (proposal := _quoted(lecture, sentence, *asked)):
                yield proposal


def _in_english(lecture: Lecture, sentence: LectureSentence) -> tuple[str, str, str] | None:
    """The question, the term and the answer."""
    text = sentence.body
    if (found := _LAW.search(text)) and english.is_name(found["name"], 8):
        return english.state(found["name"]), plain(found["name"]), found["meaning"]
    found = _WHEN.match(text) or next(filter(None, (each.match(text) for each in (*_WHAT, _GLOSSARY_LINE))), None)
    if not found or not english.is_name(found["term"], 5) or cues.has("opinion", found["meaning"]):
        return None
    term, meaning = plain(found["term"]), found["meaning"]
    term = lecture.in_running_text(term) if found.start("term") < 2 else term
    if found.re is _WHEN:
        thing = english.uncapitalised(plain(found["thing"]))
        verb = "are" if thing.startswith("two") else "is"
        question = f"When {verb} {thing} {found['article'] or ''}{term}{found['of'] or ''}?"
        return (question, term, text) if english.is_name(thing, 10) or cues.words(thing)[2:] == [] else None
    # A name and a formula are asked as a formula.
    if len(cues.telling(meaning) - cues.content(term)) + len(re.findall(INLINE, meaning)) < _LEAST_MEANING:
        return None
    if found.re is _GLOSSARY_LINE:
        return (
            None
            if cues.has("clause", re.split(r" (?:that|which|whose|where) ", meaning)[0])
            else (f"Define **{term}**.", term, meaning)
        )
    if not (found["article"] or found["of"] or english.is_plural(term)):
        return f"What is meant by **{term}**?", term, text
    return english.ask(f"{found['article'] or ''}{term}{found['of'] or ''}"), term, text


def _in_any_language(sentence: LectureSentence) -> tuple[str, str, str] | None:
    terms = re.findall(TERM, sentence.text)
    if len(terms) != 1 or not cues.has("defines", sentence.text) or len(cues.words(terms[0])) > 5:
        return None
    is_full = len(cues.words(sentence.text)) + 3 * len(re.findall(MATHS, sentence.text)) > 4 * _LEAST_MEANING
    return (f"**{plain(terms[0])}**?", plain(terms[0]), sentence.body) if is_full else None


def _quoted(lecture: Lecture, sentence: LectureSentence, question: str, term: str, text: str) -> Proposal | None:
    items = passage(lecture.list_after(sentence))
    text = f"{cues.capitalised(text)}\n{items}" if items else text
    if cues.dangles(text) or plain(text).endswith((":", "…", "?", ",")) or len(re.findall(DISPLAY, text)) > 2:
        return None
    answer = f"{lecture.scene(sentence, text)} {text if items else cues.closed(text)}"
    return Proposal(question, answer, sentence, Topic.LECTURE, term)
