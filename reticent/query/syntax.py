"""A query's words, "phrases", OR, NOT, brackets, prefix* and NEAR."""

from typing import NamedTuple

import regex

from reticent.query.limits import MAX_DEPTH, MAX_DISTANCE, MAX_WORDS, SHORTEST_PREFIX, QueryError
from reticent.text.views import fold, tokens

_DISTANCE = 10
_QUOTES = '"“”„«»'
_PIECE = regex.compile(
    rf"[{_QUOTES}][^{_QUOTES}]*[{_QUOTES}](?:~\d+)?|[{_QUOTES}()]|-(?=\S)|[^\s(){_QUOTES}]+"
)
_NEAR = regex.compile(r"NEAR(?:/(\S*))?")


class Phrase(NamedTuple):
    words: tuple[str, ...]
    """Folded. One that ends in * is a beginning."""


class Near(NamedTuple):
    words: tuple[str, ...]
    distance: int


class Either(NamedTuple):
    parts: tuple["Clause", ...]


class All(NamedTuple):
    parts: tuple["Clause", ...]
    without: tuple["Clause", ...]


Clause = Phrase | Near | Either | All


def parse(query: str) -> Clause:
    """OR binds its two neighbours, as in web search: `Lilley guilty OR acquitted` needs Lilley."""
    if len(tokens(fold(query))) > MAX_WORDS:
        raise QueryError("long")
    pieces = [piece for piece in _PIECE.findall(query) if fold(piece) or piece in f"()-*{_QUOTES}"]
    if not any(map(fold, pieces)):
        raise QueryError("empty")
    parser = _Parser(pieces)
    clause = parser.all(0)
    if parser.waiting:
        raise QueryError("bracket")
    return clause


class _Parser:
    def __init__(self, pieces: list[str]) -> None:
        self.waiting = pieces[::-1]

    def all(self, depth: int) -> Clause:
        if depth > MAX_DEPTH:
            raise QueryError("bracket")
        parts: list[Clause] = []
        without: list[Clause] = []
        while self.waiting and self.waiting[-1] != ")":
            if parts or without:
                self._take("AND")
            (without if self._take("NOT", "-") else parts).append(self._either(depth))
        if not parts:
            raise QueryError("only_not" if without else "bracket")
        return parts[0] if len(parts) == 1 and not without else All(tuple(parts), tuple(without))

    def _either(self, depth: int) -> Clause:
        parts = [self._near(depth)]
        while self._take("OR"):
            parts.append(self._near(depth))
        return parts[0] if len(parts) == 1 else Either(tuple(parts))

    def _near(self, depth: int) -> Clause:
        first = self._single(depth)
        if not (self.waiting and (near := _NEAR.fullmatch(self.waiting[-1]))):
            return first
        self.waiting.pop()
        pair = first, self._single(depth)
        if not all(isinstance(one, Phrase) and len(one.words) == 1 for one in pair):
            raise QueryError("near")
        return _near([one.words[0] for one in pair if isinstance(one, Phrase)], near[1] or str(_DISTANCE))

    def _single(self, depth: int) -> Clause:
        piece = self.waiting.pop() if self.waiting else ")"
        if piece == "(":
            inner = self.all(depth + 1)
            if not self._take(")"):
                raise QueryError("bracket")
            return inner
        if piece in (")", "-", "OR", "AND", "NOT") or _NEAR.fullmatch(piece):
            raise QueryError("operator")
        if piece in _QUOTES:
            raise QueryError("quote")
        if quoted := regex.fullmatch(rf"(?s)(.*[{_QUOTES}])~(\d+)", piece):
            return _near(_words(quoted[1]), quoted[2])
        return Phrase(tuple(_words(piece)))

    def _take(self, *pieces: str) -> bool:
        return bool(self.waiting) and self.waiting[-1] in pieces and bool(self.waiting.pop())


def _words(text: str) -> list[str]:
    *starred, rest = text.split("*")
    words: list[str] = []
    for part, following in zip(starred, [*starred, rest][1:], strict=True):
        own = tokens(fold(part))
        if not (own and len(own[-1]) >= SHORTEST_PREFIX and fold(part[-1])) or fold(following[:1]):
            raise QueryError("star")
        words += [*own[:-1], f"{own[-1]}*"]
    if not (words := words + tokens(fold(rest))):
        raise QueryError("empty")
    return words


def _near(words: list[str], distance: str) -> Near:
    if (
        len(words) != 2
        or not regex.fullmatch(r"[0-9]{1,2}", distance)
        or not 1 <= int(distance) <= MAX_DISTANCE
    ):
        raise QueryError("near")
    return Near(tuple(words), int(distance))
