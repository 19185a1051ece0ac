"""Sentences that define a term."""

import re
from collections.abc import Iterator
from dataclasses import replace

from studycli.draft import english
from studycli.draft.blocks import Role
from studycli.draft.lecture import Lecture, Sentence
from studycli.draft.markup import CLOSE, CODE, DISPLAY, INLINE, MATHS, OPEN, TERM, plain
from studycli.draft.proposal import Proposal, Topic, ask, gloss, is_teaching, is_whole, passage, setup, with_list

_SETTING = r"(?:in \w+, (?=(?:for|given) ))?(?P<setting>(?:in|for|given|with) [^,]{3,70}, )?"
_ARTICLE = r"(?P<article>(?:an?|the|its|their) )?"
_UNMARKED = r"[\w' -]{3,40}?"
_ALIASES = rf"(?: {INLINE})?(?: \([^()]*\)|,? (?:or|also (?:called|known as)) (?:an? |the |simply )?{TERM},?)?"
_OF = r"(?P<of> (?:of|for|between|on|in) [^,:;]{1,70}?)?"
_IS = r"""(?:(?:is|are) (?:defined (?:as|to be|by)|(?:simply |just )?(?=an? |the |any |one that )
    |(?=(?:\S+ ){1,3}(?:that|which|whose) ))
    |(?:refers? to|means|denotes|consists? of)\b
    |(?:occurs?|arises?|happens?) when|(?P<does>(?:measures|quantif(?:y|ies)|stores|counts|determines|controls
    |describes|specifies|represents) ))"""
_CALLED = r"(?:(?:often|also|sometimes|then|\w+ly) )?(?:called|known as|termed|referred to as)"
_END = rf"(?={_ALIASES}(?P<of> (?:of|for) [^,:;]{{1,40}}?)?(?:[.:]?$|,? and (?:is )?(?:denoted|written)|, and ))"

_TERM_FIRST = english.pattern(rf"{_SETTING}{_ARTICLE}(?P<term>{TERM}){_ALIASES}{_OF} {_IS}(?P<meaning>.+)")
_UNMARKED_FIRST = english.pattern(rf"{_SETTING}{_ARTICLE}(?P<term>{_UNMARKED}){_ALIASES}{_OF} {_IS}(?P<meaning>.+)")
_TERM_LAST = english.pattern(rf"(?P<meaning>.+?),? (?:is|are) {_CALLED} {_ARTICLE}(?P<term>{TERM}|{_UNMARKED}){_END}")
_THIS_IS_CALLED = english.pattern(
    rf"(?:this(?: \w+)? is {_CALLED}|we call this(?: \w+)??) {_ARTICLE}(?P<term>{TERM}|{_UNMARKED}){_ALIASES}\.$"
)
_WE_CALL = english.pattern(rf"(?P<meaning>.*\bwe (?:call|refer to) .+?) (?:as )?{_ARTICLE}(?P<term>{TERM}){_END}")
_HOLDS = rf"""(?:we (?:will )?(?:say|call) (?:that )?)?(?P<thing>(?:an?|the|two) [^,:;]{{1,70}}?|{INLINE})
    [ ](?P<verb>is|are) (?:(?P<said>said to be|called) )?{_ARTICLE}(?P<term>(?:{INLINE}-)?(?:{TERM}|{_UNMARKED}))
    (?P<of> (?:of|on|at|over|to|in) [^,:;]{{1,40}}?)?"""
_HOLDS_IF = english.pattern(rf"{_SETTING}{_HOLDS},? (?:iff?|when|whenever|provided)\b.+")
_IF_HOLDS = english.pattern(rf"(?:if|when) [^;:]+?,? (?:then )?(?=we (?:will )?say|[^,]+ said to be){_HOLDS}(?:[.;]|$)")
_APPOSED = english.pattern(
    rf"""(?P<article>\b(?:an?|the) )?(?P<term>{TERM})(?: {INLINE})?
    (?:, i\.e\.,? |, that is, | ?(?:—|---) ?)
    (?P<meaning>(?:an?|the) (?:(?!, \w+ing |—|---|;|, and ).)+)"""
)
_GLOSSARY = english.pattern(
    rf"{OPEN}?(?P<term>{_UNMARKED})(?::{CLOSE}|{CLOSE}?(?::| [-–—]+)) (?P<meaning>(?:an?|the) .+)"
)
_IN_BRACKETS = english.pattern(
    rf"""(?P<thing>\w+)(?: \w+ by \S+)? is (?P<term>{_UNMARKED})
    [ ]\((?:meaning|which means)(?: that)?,? (?P<meaning>[^()]+)\)"""
)
# Praise and history say nothing of what a thing is.
_OPINION = english.pattern(
    r"""(?:\S+ ){0,3}?(?:important|popular|useful|common|powerful|simplest|most|best|key|good|great|crucial|essential
    |classic|another|core|central|worst|reasonable|alternative|generali[sz]ation|extension|famous|fundamental
    |well-known|interesting|example|same|more|less|topic|subject|witness|subtle|tricky|difficult|hard|easy|elegant
    |bit|lot|little|very|main|only|first|next|reason|nice|big|bedrock|backbone|basis|cornerstone|foundation|heart|workhorse)
    \b(?! (?:that|which|whose))"""
)
_GENUS = english.pattern(rf" ?an? (?:[\w-]+ ){{1,4}}?(?:{INLINE} )?(?:that|which|in which|where|whose|such that)\b")
_ABSTRACT = english.pattern(r" ?the (?:[\w-]+ ){1,2}(?:of|by which|at which|needed|required)\b(?: \S+){4}")
_RELATIVE = english.pattern(r",| (?:that|whose|where|when|(?:\w+ )?(?:which|what)) ")
_OBJECT = english.pattern(rf"\b(?:{'|'.join(sorted(english.PREPOSITIONS))}) ({INLINE})")
_AT_HAND = english.pattern(r"\b(?:the|this|these) (\w+)(?=[,.;]|$)")
_LEANS = english.pattern(r"^(?:since|because|if)\b|\b(?:it|they|them|like|and so on)\b")


def propose(lecture: Lecture) -> Iterator[Proposal]:
    for sentence in filter(is_teaching, lecture.sentences):
        if sentence.role is Role.THEOREM or len(re.findall(CODE, sentence.text)) > 1:
            continue
        for rule in (_holds_if, _term_first, _term_last, _named_next, _apposed, _glossary, _in_brackets):
            if proposal := rule(lecture, sentence):
                yield proposal
                break


def _quoted(lecture: Lecture, sentence: Sentence, question: str, term: str) -> Proposal | None:
    """A card that answers with the sentence itself."""
    rest = passage(with_list(lecture, sentence)[1:])
    text = f"{english.capitalised(sentence.body)}\n{rest}" if rest else english.capitalised(sentence.body)
    if not is_whole(text) or re.search(r"(?i)\bfor (?:example|instance)\b", text[:20]):
        return None
    at_hand = english.telling(" ".join(_AT_HAND.findall(plain(text)))) - english.content(term)
    if not at_hand.isdisjoint(lecture.story_words(sentence)):
        return None
    for following in lecture.after(sentence):
        if re.fullmatch(rf"{DISPLAY}\.?", following.text) and lecture.markup.formulas[following.text[0]].introduces:
            text += following.text
    given = setup(lecture, sentence, text)
    answer = f"{given} {text}{gloss(lecture, sentence)}"
    return None if english.dangles(given) else Proposal(question, answer, sentence, plain(term), Topic.LECTURE)


def _named(lecture: Lecture, found: re.Match[str]) -> str:
    term = plain(found["term"])
    article = re.sub("(?i)its|their", "the", found["article"] or "")
    return article + (lecture.in_running_text(term) if found.start("term") == 0 else term)


def _term_first(lecture: Lecture, sentence: Sentence) -> Proposal | None:
    found = _TERM_FIRST.match(sentence.body) or _UNMARKED_FIRST.match(sentence.body)
    if not found or not english.is_term(term := found["term"]) or _OPINION.match(plain(found["meaning"]).strip()):
        return None
    if len(english.words(found["meaning"])) < 4 and not re.search(MATHS, found["meaning"]):
        return None
    if re.search(r"\b(?:except that|something|a generali[sz]ation of)\b", found["meaning"]):
        return None
    if found["of"] and not english.is_noun_phrase(plain(term) + found["of"]):
        return None
    if OPEN not in term:
        headings = (re.sub(r" \(.*\)", "", title) for title in (sentence.section.topic, lecture.title))
        parts = (part for title in headings for part in (title, *re.split(r",? and |, | / ", title)))
        is_heading = english.content(term) in map(english.content, parts)
        is_heading = is_heading and sentence in sentence.section.sentences[:5] and not found["does"]
        is_heading = is_heading and "useful" not in found["meaning"]
        is_generic = (
            (found["article"] or "").lower().startswith("a") and not found["of"] and _GENUS.match(found["meaning"])
        )
        is_defined = " defined " in found[0][: found.start("meaning")] and "as follows" not in found[0]
        is_defined = is_defined and not sentence.has_display
        is_proper = found["does"] and found["article"] and term[0].isupper()
        is_abstract = not (found["article"] or found["does"] or english.is_plural(term))
        is_abstract = is_abstract and bool(_ABSTRACT.match(found["meaning"]))
        if not (is_heading or is_generic or is_abstract or is_defined or is_proper) or sentence.role in (
            Role.PROOF,
            Role.EXAMPLE,
        ):
            return None
    if english.content(term) <= english.content(found["setting"] or ""):
        return None
    question = ask(_named(lecture, found) + (found["of"] or ""), found["setting"] or "")
    proposal = _quoted(lecture, sentence, question, term)
    # What a thing does is no definition, if the sentence before has said what it is.
    for earlier in lecture.before(sentence) if found["does"] else ():
        if proposal and plain(term) in plain(earlier.text) and re.search(MATHS, earlier.text):
            answer = f"{english.capitalised(earlier.body)} {proposal.answer.strip()}"
            return replace(proposal, answer=answer) if is_whole(earlier.body) else None
    return proposal


def _term_last(lecture: Lecture, sentence: Sentence) -> Proposal | None:
    found = _TERM_LAST.match(sentence.body) or _WE_CALL.match(sentence.body)
    if not found or not english.is_term(term := found["term"]):
        return None
    meaning = found["meaning"]
    if re.fullmatch(rf"(?i)the \w+ {INLINE}", meaning) or re.search(r"\w \([a-z ]+\)(?:$| \w+ which)", meaning):
        return None  # Mere notation, or the parts of an example.
    if "," in meaning and ", and " in sentence.body[found.end() :]:
        return None  # A run of names for the parts of an example.
    is_explained = (len(english.content(meaning)) > 1 and len(english.words(meaning)) > 4) or any(
        len(each.symbols) > 1 and each.signs for each in lecture.markup.formulas_in(meaning)
    )
    if not is_explained or re.search(
        r"(?i)\b(?:which|that|and|it|they|them|what)$|\bwe call (?:it|them)\b.{,3}$", meaning
    ):
        return None
    if re.search(r"\b(?:is|are) .* and the ", meaning) or (
        english.content(term) <= english.content(meaning) and not re.search(MATHS, meaning)
    ):
        return None
    of = found["of"] if found["of"] and not re.search(MATHS, found["of"]) else ""
    is_property = not found["article"] and not english.is_plural(term)
    return _quoted(
        lecture,
        sentence,
        f"What is meant by {OPEN}{plain(term)}{CLOSE}?" if is_property else ask(_named(lecture, found) + of),
        term,
    )


def _named_next(lecture: Lecture, sentence: Sentence) -> Proposal | None:
    """A description, and then "This is called ..."."""
    for following in lecture.after(sentence):
        found = _THIS_IS_CALLED.match(following.text)
        if (
            not found
            or not english.is_term(term := found["term"])
            or sentence.has_display
            or following.paragraph != sentence.paragraph
        ):
            continue
        question = f"What is meant by {_named(lecture, found)}?"
        is_full = len(english.telling(sentence.text)) > 3 and not _LEANS.search(sentence.body)
        # A step of a procedure means little without the others, and "of $f$" does not say what f is.
        letters = lecture.markup.formulas_in("".join(_OBJECT.findall(sentence.text)))
        is_local = sentence.marker[:1].isdigit() or any(each.is_name for each in letters)
        if is_full and not is_local and (proposal := _quoted(lecture, sentence, question, term)):
            return replace(proposal, answer=f"{proposal.answer} {following.text}")
    return None


def _holds_if(lecture: Lecture, sentence: Sentence) -> Proposal | None:
    found = _HOLDS_IF.match(sentence.body) or _IF_HOLDS.match(sentence.body)
    if not found or not english.is_term(term := found["term"]):
        return None
    is_defining = OPEN in term or found["said"] or sentence.role is Role.DEFINITION or "we say" in found[0].lower()
    thing = plain(found["thing"])
    is_generic = re.match(r"(?i)an? ", thing) and not (sentence.role or found["article"] or found["of"] or " " in term)
    is_defining = is_defining or (
        is_generic and " if " in sentence.text and "only if" not in sentence.text and not term.endswith("ed")
    )
    if not is_defining or not (english.is_noun_phrase(thing) or re.fullmatch(INLINE, thing)):
        return None
    # "The vectors" are some at hand, and letters mean nothing unless the thing has them too.
    has_loose_letters = found.re is _IF_HOLDS and re.search(MATHS, found[0]) and not re.search(MATHS, thing)
    if has_loose_letters or re.fullmatch(r"(?i)(?:the|a certain) \w+", thing):
        return None
    verb = "is" if re.match(r"(?i)an? ", thing) else found["verb"]
    question = f"When {verb} {thing[0].lower()}{thing[1:]} {_named(lecture, found)}{found['of'] or ''}?"
    return _quoted(lecture, sentence, question, f"{term} {english.head(thing)}")


def _is_description(meaning: str) -> bool:
    """Whether it is a noun phrase, perhaps with a relative clause, and says enough."""
    is_phrase = english.is_noun_phrase(_RELATIVE.split(meaning)[0].rstrip("."), 20)
    return is_phrase and is_whole(meaning) and len(english.content(meaning)) > 2


def _apposed(lecture: Lecture, sentence: Sentence) -> Proposal | None:
    found = _APPOSED.search(sentence.text)
    if not found or not english.is_term(term := found["term"]) or not _is_description(meaning := found["meaning"]):
        return None
    if len(re.findall(r"\b[A-Z]", term)) > 2 or _OPINION.match(meaning):
        return None  # The title of a work, or praise.
    return Proposal(ask(_named(lecture, found)), english.closed(meaning), sentence, term, Topic.LECTURE)


def _glossary(lecture: Lecture, sentence: Sentence) -> Proposal | None:
    found = _GLOSSARY.match(sentence.text)
    if not found or not english.is_term(term := found["term"]) or not _is_description(meaning := found["meaning"]):
        return None
    # With no emphasis, it has to be a bare term at the start of a line.
    opens_line = sentence.marker or all(each.paragraph != sentence.paragraph for each in lecture.before(sentence))
    if not sentence.text.startswith(OPEN) and (not opens_line or english.words(term)[0] in english.SMALL_WORDS):
        return None
    question = f"Define **{lecture.in_running_text(term)}**."
    return Proposal(question, english.closed(meaning), sentence, term, Topic.LECTURE)


def _in_brackets(lecture: Lecture, sentence: Sentence) -> Proposal | None:
    found = _IN_BRACKETS.search(plain(sentence.text))
    if not found or not english.is_term(term := found["term"]) or found["thing"].lower() in english.SMALL_WORDS:
        return None
    question = f"What does it mean for {'an' if found['thing'][0] in 'aeiou' else 'a'} {found['thing']} to be {term}?"
    return Proposal(question, english.closed(found["meaning"]), sentence, term, Topic.LECTURE)
