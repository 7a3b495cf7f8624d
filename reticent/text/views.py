"""Makes cleaned forms of a text that map back to it. The source itself is never altered."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import regex

from reticent.records.documents import Span

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
"""The scripts that put no spaces between words, for use in a character class."""

# A word split over a line end. Once line breaks have been lost, "Ver- sailles" is told from
# "Haupt- und Nebenstrasse" by nothing but the next word, so the conjunctions of the languages
# that suspend hyphens stay apart.
_SPLIT = regex.compile(
    r"(?<=[\p{L}\p{M}])(?:"
    r"\s{0,3}[¬\u00ad]\s{0,8}(?=\p{L})"
    r"|[-‐‑⸗=][^\S\n]{0,3}\n\s{0,8}(?!(?:und|oder)\b)(?=[\p{Ll}\p{Lo}])"
    r"|(?<=\p{Lu}{2})[-‐‑⸗][^\S\n]{0,3}\n\s{0,8}(?=\p{Lu}{2})"
    r"|[-‐‑⸗] (?!(?:und|oder|bis|and|or|och|og|eller)\b)(?=\p{Ll}))"
)
_BROKEN_COMPOUND = regex.compile(r"(?<=[\p{L}\p{M}][-‐‑⸗])[^\S\n]{0,3}\n\s{0,8}(?!(?:und|oder)\b)(?=\p{L})")
# Ground truth for old print gives these the private code points of the Medieval Unicode Font Initiative.
_MUFI = {"\ue42c": "ä", "\ue644": "ö", "\ue72b": "ü", "\ueada": "st", "\ueba2": "si", "\ueba3": "sl"}
_MUFI |= {"\ueba5": "sp", "\ueba6": "ss", "\ueba7": "ssi", "\ueec4": "ck", "\ueec5": "ct", "\ueedc": "tz"}
_MUFI |= {"\uf4f9": "ll", "\uf502": "ch"}
_UNUSUAL = regex.compile(
    # For speed alone: nothing below starts at plain ASCII (but "-" and "=") or at a single space before it.
    r"(?=[^!-,.-<>-~]|.\p{M})(?! [!-~])"
    rf"(?:(?P<gone>{_SPLIT.pattern}|{_BROKEN_COMPOUND.pattern}|\p{{Cf}}+)"
    rf"|(?P<space>\s{{2,}}|[^\S ])|\p{{L}}\p{{M}}+|[ſꝛ⸗‐‑\ufb00-\ufb06{''.join(_MUFI)}])"
)
_OLD = str.maketrans({"ſ": "s", "ꝛ": "r", "⸗": "-", "‐": "-", "‑": "-", "\u0364": "\u0308"} | _MUFI)
_UNACCENTED = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "\u0640": ""})
# Letters that a script writes in two ways, or that a spelling reform removed.
_VARIANTS = {
    "Latin": ("ıħŧðƒ", "ihtdf"),
    "Cyrillic": ("ѣѳѵіѡѻꙋѹѧꙗєѕ", "ефииооууяяез"),
    "Arabic": ("ٱىیېکةۀہھ", "ايييكهههه"),
    "Hebrew": ("ךםןףץ", "כמנפצ"),
    "Kana": ("ゐゑヰヱ", "いえイエ"),
    "Devanagari": ("\u0901", "\u0902"),
}
_ONE_FORM = str.maketrans(
    {old: new for pair in _VARIANTS.values() for old, new in zip(*pair, strict=True)}
    | {"װ": "וו", "ױ": "וי", "ײ": "יי", "ѯ": "кс", "ѱ": "пс", "\u093c": ""}
)
WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
_TOKEN = regex.compile(
    rf"(?V1)[[{UNSPACED}]&&[\p{{L}}\p{{N}}]]\p{{M}}*|[[\p{{L}}\p{{N}}]--[{UNSPACED}]][[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]*"
)
# Accents and vowel points are optional in these scripts. In Indic scripts marks are the vowels.
_ACCENTS = regex.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670]")


@dataclass(frozen=True, slots=True)
class View:
    """A cleaned text, whose character `i` stands for `source[starts[i]:ends[i]]`."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    def to_source(self, start: int, end: int) -> Span:
        """Return the span of the source behind a span of the view, which must not be empty."""
        return Span(self.starts[start], self.ends[end - 1])

    def from_source(self, start: int, end: int) -> Span:
        """Return the span of the view that stands for a span of the source."""
        first = bisect_right(self.ends, start)
        return Span(first, max(first, bisect_left(self.starts, end)))


def reading_view(source: str) -> View:
    """Return the view that models read, with split words joined, modern letters and single spaces.

    Case, accents and punctuation stay.
    """
    return _rewrite(source, _UNUSUAL, _readable, keep_rest=True)


def readable(source: str) -> str:
    """Return the text of `reading_view`, without the cost of its offsets."""
    return _UNUSUAL.sub(_readable, source)


def folded_view(source: str) -> View:
    """Return the view that is matched: lower-case words without accents or punctuation.

    Each word is followed by one space.
    """
    reading = reading_view(source)
    folded = _rewrite(reading.text, WORD, lambda word: _fold_word(word[0]) + " ", keep_rest=False)
    return View(
        folded.text,
        [reading.starts[start] for start in folded.starts],
        [reading.ends[end - 1] for end in folded.ends],
    )


def words(source: str) -> list[str]:
    """List a text's words in folded form, as `folded_view` has them."""
    return [folded for word in WORD.findall(readable(source)) if (folded := _fold_word(word))]


def located_tokens(source: str) -> list[tuple[str, Span]]:
    """Return `tokens(fold(source))`, each with its place in the source."""
    view = reading_view(source)
    found = ((_fold_word(token[0]), token.span()) for token in _TOKEN.finditer(view.text))
    return [(folded, view.to_source(*span)) for folded, span in found if folded]


def tokens(folded: str) -> list[str]:
    """Split folded text into its words. In a script without spaces, each character counts as one."""
    return folded.split() if folded.isascii() else _TOKEN.findall(folded)


def modernised(word: str) -> str:
    """Give a lower-case word one form of each letter, and drop old Russian's closing hard sign."""
    word = word.translate(_ONE_FORM)
    return word.rstrip("ъ") or word


def fold(source: str) -> str:
    """Return a text's folded words, with one space between each two."""
    return " ".join(words(source))


def name_key(name: str) -> str:
    """Return a name in a form that is the same for any letter case, spacing and Unicode form of it."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def holds_words(source: str, wanted: str) -> bool:
    """Say whether the `wanted` words stand in a text, in that order, once both are folded.

    A long text is folded a part at a time.
    """
    padded, step = f" {' '.join(tokens(fold(wanted)))} ", 1 << 18
    parts = (source[start : start + step + 2 * len(wanted) + 100] for start in range(0, len(source), step))
    return any(padded in f" {' '.join(tokens(fold(part)))} " for part in parts)


def _readable(found: "regex.Match[str]") -> str:
    if found["gone"]:
        return ""
    if found["space"]:
        return " "
    modern = found[0].translate(_OLD)
    return unicodedata.normalize("NFKC" if "\ufb00" <= modern[0] <= "\ufb06" else "NFC", modern)


@lru_cache(maxsize=1 << 16)
def _fold_word(word: str) -> str:
    if word.isascii():
        return word.lower()
    # Numerals are left whole: decomposed, "1½" would read as eleven halves.
    parts = (letter if letter.isnumeric() else unicodedata.normalize("NFKD", letter) for letter in word)
    bare = _ACCENTS.sub("", "".join(parts).casefold()).translate(_UNACCENTED)
    return modernised(unicodedata.normalize("NFC", bare.replace(" ", "")))


def _rewrite(
    source: str,
    pattern: "regex.Pattern[str]",
    replace: Callable[["regex.Match[str]"], str],
    *,
    keep_rest: bool,
) -> View:
    """Replace each match of a pattern, and note the offsets. `keep_rest` keeps the text between matches."""
    pieces: list[str] = []
    starts: list[int] = []
    ends: list[int] = []

    def copy(start: int, end: int) -> None:
        if keep_rest:
            pieces.append(source[start:end])
            starts.extend(range(start, end))
            ends.extend(range(start + 1, end + 1))

    done = 0
    for found in pattern.finditer(source):
        copy(done, found.start())
        piece = replace(found)
        start, done = found.span()
        if keep_rest or piece.strip():
            pieces.append(piece)
            starts.extend([start] * len(piece))
            ends.extend([done] * len(piece))
    copy(done, len(source))
    return View("".join(pieces), starts, ends)
