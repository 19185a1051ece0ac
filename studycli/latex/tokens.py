"""TeX's tokens, and the expansion of the author's macros."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from studycli.source import Span

MAX_FORMULA_LENGTH = 20_000
MAX_EXPANSION = 20_000
MAX_DEFINITION_LENGTH = 1000
MAX_NESTING = 60


class LatexError(Exception):
    """LaTeX that could not be read. If `malformed`, it would not typeset either."""

    def __init__(self, message: str, span: Span, malformed: bool = False) -> None:
        super().__init__(message, span, malformed)
        self.message, self.span, self.malformed = message, span, malformed

    def __str__(self) -> str:
        return self.message


def too_deep(span: Span) -> LatexError:
    return LatexError(f"nested deeper than the limit of {MAX_NESTING} levels", span, malformed=True)


class Token(NamedTuple):
    text: str
    span: Span


@dataclass(frozen=True)
class Macro:
    arity: int
    body: tuple[str, ...]
    default: tuple[str, ...] | None = None


# A percent sign after a number is meant as one, though TeX would start a comment there.
_TOKEN = re.compile(r"(?P<comment>(?<![\d.])(?<!\d )%.*)|(?P<space>\s+)|(?P<other>\\[a-zA-Z]+|\\[\s\S]|#\d|.)")
_DEFINERS = ("\\newcommand", "\\renewcommand", "\\providecommand", "\\def", "\\DeclareMathOperator")
_DEFINER = re.compile(f"({'|'.join(map(re.escape, _DEFINERS))})(?![a-zA-Z])")


def tokenise(text: str, offset: int = 0) -> list[Token]:
    if len(text) > MAX_FORMULA_LENGTH:
        message = f"the formula is longer than the limit of {MAX_FORMULA_LENGTH:,} characters"
        raise LatexError(message, Span(offset, offset + 1), malformed=True)
    tokens = []
    for comment, space, other in _TOKEN.findall(text):
        start, offset = offset, offset + len(other or space or comment)
        if not comment:
            tokens.append(Token(other or " ", Span(start, offset)))
    return tokens


def macro(body: str, arity: int = 0) -> Macro:
    return Macro(arity, tuple(token.text for token in tokenise(body)))


class TokenStream:
    def __init__(self, tokens: list[Token]) -> None:
        self._stack = tokens[::-1]
        self.last = tokens[0].span if tokens else Span(0, 0)

    def __bool__(self) -> bool:
        return bool(self._stack)

    def peek(self) -> str:
        """The next token that is not a space, or "" at the end."""
        while self._stack and self._stack[-1].text == " ":
            self._stack.pop()
        return self._stack[-1].text if self._stack else ""

    def take(self) -> Token:
        if not self._stack:
            raise LatexError("the formula ends where an argument is expected", self.last, malformed=True)
        self.last = self._stack[-1].span
        return self._stack.pop()

    def accept(self, text: str) -> bool:
        return self.peek() == text and bool(self.take())

    def push(self, tokens: list[Token]) -> None:
        self._stack += reversed(tokens)

    def argument(self) -> list[Token]:
        """One token, or the contents of a pair of braces."""
        return self.until("}") if self.accept("{") else [self.take()]

    def argument_text(self) -> str:
        return "".join(token.text for token in self.argument())

    def optional(self) -> list[Token] | None:
        return self.until("]") if self.accept("[") else None

    def until(self, closer: str) -> list[Token]:
        opened, depth, tokens = self.last, 0, list[Token]()
        while self._stack:
            token = self._stack.pop()
            if token.text == closer and depth == 0:
                self.last = token.span
                return tokens
            depth += (token.text == "{") - (token.text == "}")
            tokens.append(token)
        raise LatexError(f"the closing `{closer}` is missing", opened, malformed=True)


def expand(tokens: list[Token], *known: dict[str, Macro]) -> list[Token]:
    """Expand the macros that are known, the first that has a name winning, and any that the tokens define."""
    texts = {token.text for token in tokens}
    if texts.isdisjoint(_DEFINERS) and all(each.keys().isdisjoint(texts) for each in known):
        return tokens
    macros = ChainMap({}, *known)
    stream, result, budget = TokenStream(tokens), [], MAX_EXPANSION
    while stream:
        token = stream.take()
        if token.text in _DEFINERS:
            macros.update(_definition(token.text, stream))
        elif token.text[0] == "\\" and token.text in macros:
            expansion = list(islice(_call(macros[token.text], token, stream), budget))
            budget -= len(expansion) + 1
            if budget < 0:
                message = f"`{token.text}` expands past the limit of {MAX_EXPANSION:,} tokens"
                raise LatexError(message, token.span, malformed=True)
            stream.push(expansion)
        else:
            result.append(token)
    return result


def definitions_in(text: str) -> dict[str, Macro]:
    """The macros that a text defines, in a formula or outside one."""
    macros: dict[str, Macro] = {}
    _, *pieces = _DEFINER.split(text)
    for definer, following in zip(pieces[::2], pieces[1::2], strict=True):
        try:
            macros |= _definition(definer, TokenStream(tokenise(following[:MAX_DEFINITION_LENGTH])))
        except LatexError:
            continue  # It is reported where the macro is used, as an unknown command.
    return macros


def _definition(definer: str, stream: TokenStream) -> Mapping[str, Macro]:
    def texts(tokens: list[Token] | None) -> tuple[str, ...]:
        return tuple(token.text for token in tokens or ())

    stream.accept("*")
    name = stream.argument_text().strip()
    if not name.startswith("\\"):
        raise LatexError(f"`{definer}` needs a command name", stream.last, malformed=True)
    if definer == "\\DeclareMathOperator":
        return {name: Macro(0, ("\\operatorname", "{", *texts(stream.argument()), "}"))}
    arity = 0
    while stream.peek().startswith("#"):
        arity += bool(stream.take())
    count = "".join(texts(stream.optional())).strip()
    default = stream.optional()
    arity = int(count) if re.fullmatch("[0-9]", count) else arity
    return {name: Macro(arity, texts(stream.argument()), None if default is None else texts(default))}


def _call(called: Macro, name: Token, stream: TokenStream) -> Iterator[Token]:
    arguments = []
    if called.default is not None:
        given = stream.optional()
        arguments.append([Token(text, name.span) for text in called.default] if given is None else given)
    while len(arguments) < called.arity:
        arguments.append(stream.argument())
    whole = name.span.join(stream.last)
    slots = {f"#{number}": argument for number, argument in enumerate(arguments, 1)}
    return (token for text in called.body for token in slots.get(text, [Token(text, whole)]))
