"""Other ways to print a word that follow a rule: Mc and M', St. and Saint, ue for ü, long s, 12,500."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import regex

from reticent.query.syntax import APOSTROPHES, INITIALS, folded_word
from reticent.retrieval.finding.patterns import AMPERSAND
from reticent.retrieval.finding.word_lists import EVERYDAY, WordLists
from reticent.text.quality import frequencies

_AND = "and", "und", "et"
_SAINT = {
    "saint": ("st",),
    "sankt": ("st",),
    "sainte": ("ste",),
    "ste": ("sainte",),
    "st": ("saint", "sankt"),
}
_MAC = regex.compile(
    rf"(?:(?i:mc ?|m[{APOSTROPHES}])|Mac ?(?=\p{{Lu}})|(?i:mac)(?=\p{{L}}{{4}}))(\p{{L}}{{3,}})"
)
_UMLAUTS = {"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"}
_WRITTEN_OUT = regex.compile(r"(?<![aeiouq])([aou])e(?=.)")
# OCR reads a long s, which never ends a word, as f, and black letter's ligature tz as ß.
_OLD_TYPE, _READ_AS, _MOST_CHANGES = regex.compile(r"(s(?=.)|tz)"), {"s": "f", "tz": "ss"}, 6
_MARKS = ".,'’\u00a0\u2009\u202f"
_NUMBER = regex.compile(rf"([1-9]\d{{0,2}}(?:[{_MARKS} ]\d{{3}})+|\d+)(?:[.,](\d{{1,2}}))?")
_PRINTED_AMPERSAND = regex.compile(r"\W*&")
_PRINTED_APOSTROPHE = regex.compile(r"M\s?[^\w\s.,;:]")
_SURNAME_FIRST = regex.compile(r"[^,.\s]+,(?:\s*\p{Lu}\b\.?)++(?!\s*\p{Lu}\p{L})")
"""As in a register, "Smith, J. W., clerk". In "A. Smith, J. W. Brown" the initials are another's."""


class Form(NamedTuple):
    """One spelling of a word of the query, or of two neighbouring words. Both are folded."""

    word: str
    spelling: str
    printed: "regex.Pattern[str] | None" = None
    """What the source must match where the spelling begins, if its punctuation matters."""
    likely: bool = True
    """Whether it is taken by default. If not, it is only offered."""


def literal_forms(typed: str) -> list[Form]:
    """Return what even an exact search matches: the word, and for a number, its form with separators."""
    word = folded_word(typed)
    if not (number := _NUMBER.fullmatch(typed)):
        is_mac = regex.match(rf"M[{APOSTROPHES}]\p{{Lu}}", typed) and " " in word
        return [Form(word, word, _PRINTED_APOSTROPHE if is_mac else None)]
    whole, fraction = regex.sub(r"\D", "", number[1]), [number[2]] * bool(number[2])
    groups = regex.split(r"(?<=\d)(?=(?:\d{3})+$)", whole) if whole[0] != "0" else [whole]
    word = " ".join([whole, *fraction])
    spellings = dict.fromkeys([word, " ".join(groups + fraction)])
    return [Form(word, spelling, _whole_number(spelling.split())) for spelling in spellings]


def conventional_forms(typed: str, lists: WordLists) -> Iterator[Form]:
    """Yield the other forms that printers give a word, whether or not the archive holds them."""
    word, lower = folded_word(typed), typed.lower()
    if word in _AND:
        yield Form(word, AMPERSAND, _PRINTED_AMPERSAND)
    yield from (Form(word, other) for other in (_AND if word == AMPERSAND else _SAINT.get(word, ())))
    if mac := _MAC.fullmatch(typed):
        name = folded_word(mac[1])
        yield from (Form(word, prefix + name) for prefix in ("mc", "mac", "mc ", "mac ", "mʻ", "mʼ"))
        yield Form(word, f"m {name}", _PRINTED_APOSTROPHE)
    if INITIALS.fullmatch(typed):
        joined = word.replace(" ", "")
        # "USA" is U.S.A., but "us" is seldom U.S.
        yield Form(word, joined, likely=lists.zipf(joined) < EVERYDAY + 1.4)
    if not word.isalpha():
        return
    if typed.isupper():
        yield Form(word, " ".join(word))
    yield Form(word, folded_word(lower.translate(str.maketrans(_UMLAUTS))))
    if (bare := _WRITTEN_OUT.sub(r"\1", word)) != word:
        # Mueller is Müller, but "poet" is not "pot".
        german, umlaut = frequencies("de", "small"), _WRITTEN_OUT.sub(_with_umlaut, word)
        yield Form(word, bare, likely=umlaut in german or lists.zipf(bare) < EVERYDAY - 1)
    for read in _old_type(word):
        # "cuifine" is "cuisine", but "fame" may well be itself.
        yield Form(word, read, likely=lists.zipf(read) < max(lists.zipf(word) - 2.5, EVERYDAY - 1.5))


def pair_forms(first: str, second: str) -> Iterator[Form]:
    """Yield the forms of two neighbouring words: run together, or as a name with initials."""
    one, other = folded_word(first), folded_word(second)
    pair = f"{one} {other}"
    if (one + other).isalpha():
        yield Form(pair, one + other)
    if second[0].isupper() and other.isalpha():
        if INITIALS.fullmatch(first):
            yield Form(pair, f"{other} {one}", _SURNAME_FIRST)
        elif first.istitle() and one.isalpha() and one not in _SAINT:
            yield Form(pair, f"{one[0]} {other}", likely=False)


def _whole_number(tokens: list[str]) -> "regex.Pattern[str] | None":
    """Return what tells these groups of digits from a part of a longer number, or from two numbers."""
    if len(tokens) == 1 and len(tokens[0]) > 3:
        return None
    before = rf"(?<!\d[{_MARKS}])" if len(tokens[0]) <= 3 else ""
    digits = rf"[{_MARKS}·\s]".join(rf"\d{{{len(token)}}}" for token in tokens)
    return regex.compile(rf"{before}{digits}(?![{_MARKS}]\d{{1,3}}(?!\d))")


def _with_umlaut(vowel: "regex.Match[str]") -> str:
    return "äöü"["aou".index(vowel[1])]


def _old_type(word: str) -> Iterator[str]:
    """Yield what OCR may make of a word in old type, with any choice of its first few letters misread."""
    pieces = _OLD_TYPE.split(word, maxsplit=_MOST_CHANGES)
    choices = [(piece, _READ_AS[piece]) if at % 2 else (piece,) for at, piece in enumerate(pieces)]
    return map("".join, itertools.product(*choices))
