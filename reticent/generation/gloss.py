"""Checks a language model's own phrasing and translation against the quotes that they rest on.

The checks catch plain additions. They cannot prove a sentence true, so both are off by default.
"""

from collections.abc import Sequence

import regex

from reticent.generation.verbatim import Token, tokens
from reticent.records.answers import MAX_QUOTED
from reticent.text.language import detect, may_be_in
from reticent.text.negations import DENIALS
from reticent.text.numbers import NUMBER_WORDS
from reticent.text.views import words

# These words have a capital at the head of a sentence, without being names.
_OPENERS = frozenset(
    words(
        "the a an he she it they his her its their there this that in on at by for from to of with about"
        " after before because der die das den dem ein eine er sie es am im um bei nach von aus mit weil"
        " le la les l un une il elle ils elles on c ce en au aux de du dans par pour el los las una fue"
        " por lo gli het een в на он она они это"
    )
)
_NOT_PROSE = regex.compile(r"[<>@\\{}\[\]`\p{Cc}]|://|\p{L}{2}\.\p{Ll}{2}")
_ADDRESS = regex.compile(r"://|@|\b[\w-]{2,}\.\p{Ll}{2,}")
_NUMBER = regex.compile(r"\d+(?:[.,'’ \u202f]\d{3}\b)*")
_STEM = 4
_LONGEST_TRANSLATION = 2.5
_CLAUSE_END = regex.compile(r"[,;:.!?…] |[()–—]| - ")


def checked_gloss(gloss: str | None, quotes: Sequence[str], question: str = "") -> str | None:
    """Give the gloss back, or None if it adds a name, number, address, denial or whole clause.

    In the language of the quotes, it may add no long word either.
    It may repeat the question's names, though not its numbers, which might be taken for the answer.
    """
    gloss = " ".join((gloss or "").split())
    if not gloss or len(gloss) > MAX_QUOTED or _NOT_PROSE.search(gloss):
        return None
    quoted = {_canonical(token) for quote in quotes for token in tokens(quote)}
    clauses = list(filter(None, map(_content_words, _CLAUSE_END.split(gloss))))
    if not clauses or any(quoted.isdisjoint(map(_canonical, clause)) for clause in clauses):
        return None
    unquoted = [token for clause in clauses for token in clause if _canonical(token) not in quoted]
    denies = quoted.isdisjoint(DENIALS) and any(token.folded in DENIALS for token in unquoted)
    asked = {word for word in words(question) if word.isalpha() and word not in NUMBER_WORDS}
    own = [token for token in unquoted if token.folded not in asked]
    if denies or any(map(_is_name_or_number, own)):
        return None
    stems = {word[:_STEM] for word in (*quoted, *asked)}
    if any(len(token.folded) > _STEM and token.folded[:_STEM] not in stems for token in own):
        language = detect(" ".join(quotes))
        return gloss if language and not may_be_in(gloss, language) else None
    return gloss


def checked_translation(translation: str, quoted: str) -> str | None:
    """Give the translation back, or None if it adds an address or a number, or is far too long."""
    numbers = {*_numbers(quoted), *map(_canonical, tokens(quoted))}
    invents = not numbers.issuperset(_numbers(translation))
    links = any(address not in quoted for address in _ADDRESS.findall(translation))
    # Letters are counted as bytes, since Chinese takes a third as many as English.
    rambles = len(translation.encode()) > _LONGEST_TRANSLATION * len(quoted.encode()) + 40
    return None if invents or links or rambles else translation or None


def _numbers(text: str) -> list[str]:
    """Give a text's numbers without their separators, which differ between languages."""
    return [regex.sub(r"\D", "", number) for number in _NUMBER.findall(text)]


def _content_words(text: str) -> list[Token]:
    return [token for token in tokens(text) if token.folded not in _OPENERS or token.text[1:].isupper()]


def _canonical(token: Token) -> str:
    """Give a token's folded form, or its digits if it is a number in words."""
    return NUMBER_WORDS.get(token.folded, token.folded)


def _is_name_or_number(token: Token) -> bool:
    first = _canonical(token)[0]
    return token.text != token.text.lower() or first.isnumeric() or not first.isalpha()
