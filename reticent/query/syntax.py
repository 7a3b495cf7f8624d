"""Parses a query to `find`: words, "phrases", OR, NOT, brackets, wildcards and NEAR."""

from typing import NamedTuple

import regex

from reticent.query.limits import MAX_DEPTH, MAX_DISTANCE, MAX_WORDS, SHORTEST_PREFIX, QueryError
from reticent.text.views import fold, readable, tokens

APOSTROPHES = "'‘’`´ʻʼ"
INITIALS = regex.compile(r"(?:\p{Lu}\.)+\p{Lu}\b(?![.*?])|(?:\p{Lu}\. ?)*\p{Lu}\.")
_DEFAULT_DISTANCE = 10
_QUOTES = '"“”„«»'
_GROUPED = r"(?<![\w.,])[1-9]\d{0,2}(?: \d{3})+\b"
_REST = rf"[^\s(){_QUOTES}]"
# These belong to the name after them, so that `J. W. Smith` does not match every stray "J".
# After a name, "St." is more likely to be a street.
_BEFORE_A_NAME = r"(?:(?:\p{Lu}\. ?)+|(?:Ma?c|Sainte?|Sankt|(?<!\p{Lu}\p{Ll}+ )Ste?\.?) )(?=\p{Lu}\p{Ll})"
_PIECE = regex.compile(
    rf"[{_QUOTES}][^{_QUOTES}]*[{_QUOTES}](?:~\d+)?|[{_QUOTES}()]|-(?=[\w({_QUOTES}])"
    rf"|{_GROUPED}{_REST}*|(?:{_BEFORE_A_NAME})*{_REST}+"
)
_LETTER = r"[\p{L}\p{N}\p{M}]"
_WHOLE = rf"(?!{_LETTER}|\*|\?\w)"
_WORD = regex.compile(
    rf"(?>(?:{_GROUPED}|\d+)(?:[.,'’]\d+)*){_WHOLE}"
    rf"|(?:[Mm][{APOSTROPHES}]|Ma?c (?=\p{{Lu}}\p{{Ll}}))\p{{L}}{{3,}}{_WHOLE}"
    rf"|(?:{INITIALS.pattern})|(?<={_LETTER}\W*)&(?=\W*{_LETTER})"
    rf"|{_LETTER}+(?:\?+{_LETTER}+)*\*?"
)
_NEAR = regex.compile(r"NEAR(?:/(\S*))?")
_OPERATORS = "OR", "AND", "NOT"
_IN_LOWER_CASE = dict.fromkeys(("or", "oder", "ou"), "OR") | dict.fromkeys(("and", "und", "et"), "AND")
_BESIDE_GOLD = frozenset(("et", "ou", "en", "un", "cet", "avec", "sans", "pour"))
"""French words beside which "or" is gold, as in "montre en or massif"."""


class Phrase(NamedTuple):
    """One word, or several that must follow each other.

    The words are as typed. `12,500`, `M'Donald`, `J. W.` and `&` are each one, and any may hold wildcards.
    """

    words: tuple[str, ...]


class Near(NamedTuple):
    """Two words that must stand at most `distance` apart, in either order."""

    words: tuple[str, ...]
    distance: int


class Either(NamedTuple):
    """Clauses of which at least one must match."""

    parts: tuple["Clause", ...]


class All(NamedTuple):
    """Clauses that must all match, in a document that matches none of `without`."""

    parts: tuple["Clause", ...]
    without: tuple["Clause", ...]


Clause = Phrase | Near | Either | All


def parse(query: str) -> Clause:
    """Return the query as a tree of clauses, or raise a `QueryError` that says what to type instead.

    OR binds its two neighbours, as in web search: `Lilley guilty OR acquitted` needs Lilley.
    """
    if len(tokens(fold(query))) > MAX_WORDS:
        raise QueryError("long")
    pieces = _with_operators(_pieces(query))
    if not any(map(fold, pieces)):
        raise QueryError("empty")
    parser = _Parser(pieces)
    clause = parser.all(0)
    if parser.waiting:
        raise QueryError("bracket")
    return clause


def reading_of(query: str) -> str | None:
    """Write a query out as it is understood, if that is in doubt, and otherwise return None.

    It is in doubt if a word such as "or" stands in lower case between others, or if an OR has further words
    beside it and no brackets.
    """
    pieces, clause = _pieces(query), parse(query)
    unbracketed = "OR" in pieces and "(" not in pieces and isinstance(clause, All)
    return _written(clause) if unbracketed or _IN_LOWER_CASE.keys() & pieces[1:-1] else None


def _written(clause: Clause, *, inner: bool = False) -> str:
    """Write a clause as a query in which every operator and bracket shows."""
    if isinstance(clause, Phrase | Near):
        words = [
            f'"{one}"' if one.lower() in (*_IN_LOWER_CASE, "not", "near") else one for one in clause.words
        ]
        if isinstance(clause, Near):
            return f" NEAR/{clause.distance} ".join(words)
        return words[0] if len(words) == 1 else f'"{" ".join(clause.words)}"'
    operator, without = (" AND ", clause.without) if isinstance(clause, All) else (" OR ", ())
    text = operator.join(_written(part, inner=True) for part in clause.parts)
    text = " NOT ".join([text, *(_written(part, inner=True) for part in without)])
    return f"({text})" if inner else text


def folded_word(word: str) -> str:
    """Return a typed word as the index would hold it, with a space between its tokens. Wildcards stay."""
    parts = regex.split(r"([*?&])", word)
    return "".join(part if at % 2 else " ".join(tokens(fold(part))) for at, part in enumerate(parts))


def _pieces(query: str) -> list[str]:
    """Split a query into operators, brackets and terms, and drop stray punctuation."""
    pieces = []
    for found in _PIECE.finditer(query):
        if found[0] == "-":
            # A dash means NOT only where it touches what follows.
            pieces += ["NOT"] * bool(query[found.end() : found.end() + 1].strip(" )"))
        elif fold(found[0]) or found[0] in f"()*{_QUOTES}":
            pieces.append(found[0])
    return pieces


def _with_operators(pieces: list[str]) -> list[str]:
    """Take a lower-case "or" or "and" that stands between two terms for the operator."""
    read = list(pieces)
    for at in range(1, len(read) - 1):
        before, piece, after = read[at - 1 : at + 2]
        beside_operator = before in ("(", *_OPERATORS) or after in (")", "OR", "AND")
        beside_operator |= (after == "NOT" and _IN_LOWER_CASE.get(piece) == "OR") or any(
            map(_NEAR.fullmatch, (before, after))
        )
        is_gold = piece == "or" and not _BESIDE_GOLD.isdisjoint((before.lower(), after))
        if not (beside_operator or is_gold):
            read[at] = _IN_LOWER_CASE.get(piece, piece)
    return read


class _Parser:
    """A recursive-descent parser. `waiting` holds the pieces still to be read, the next one last."""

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
            (without if self._take("NOT") else parts).append(self._either(depth))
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
        pair = [one for one in (first, self._single(depth)) if isinstance(one, Phrase)]
        if [len(one.words) for one in pair] != [1, 1]:
            raise QueryError("near")
        return _near(tuple(one.words[0] for one in pair), near[1] or str(_DEFAULT_DISTANCE))

    def _single(self, depth: int) -> Clause:
        piece = self.waiting.pop() if self.waiting else ")"
        if piece == "(":
            inner = self.all(depth + 1)
            if not self._take(")"):
                raise QueryError("bracket")
            return inner
        if piece in (")", *_OPERATORS) or _NEAR.fullmatch(piece):
            raise QueryError("operator")
        if piece in _QUOTES:
            raise QueryError("quote")
        if quoted := regex.fullmatch(rf"(?s)(.*[{_QUOTES}])~(\d+)", piece):
            return _near(_words(quoted[1]), quoted[2])
        return Phrase(_words(piece))

    def _take(self, piece: str) -> bool:
        return self.waiting[-1:] == [piece] and bool(self.waiting.pop())


def _words(piece: str) -> tuple[str, ...]:
    """Split a term or a phrase into its words, and check its wildcards."""
    words = tuple(word for word in _WORD.findall(readable(piece)) if folded_word(word).strip("*?"))
    starred = [folded_word(word).split()[-1] for word in words if word.endswith("*")]
    if (
        len(starred) != piece.count("*")
        or regex.search(rf"\*{_LETTER}", piece)
        or any(len(word.replace("?", "")) <= SHORTEST_PREFIX for word in starred)
    ):
        raise QueryError("star")
    if not set(words) - {"&"}:
        raise QueryError("empty")
    return words


def _near(words: tuple[str, ...], distance: str) -> Near:
    within_reach = regex.fullmatch(r"[0-9]{1,2}", distance) and 1 <= int(distance) <= MAX_DISTANCE
    if len(words) != 2 or "&" in words or not within_reach:
        raise QueryError("near")
    return Near(words, int(distance))
