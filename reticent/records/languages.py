"""Turns the many ways in which catalogues write a language into its code."""

import re
from functools import cache, lru_cache

_UNSTATED = re.compile(
    r"\W*|und|mul|zxx|mis|none|unknown|undetermined|unbekannt|inconnue?|#?n/?a|nan|null|nil|xx+"
)
_APART = re.compile(r"[,;|+&/]| (?:and|und|et|y|en|e) ")
_NAMED_IN = ("en", "de", "fr", "es", "it", "nl", "pt", "sv", "da", "fi", "pl", "cs", "ru", "ar")
_SHORTEST_ABBREVIATION = 4


def language_code(written: str | None) -> str | None:
    """Return `de` for `DE`, `de-CH`, `ger`, `deu`, `German` or `Deutsch`.

    An unknown name is returned in lower case. The result is None if no language is named, or if several are.
    """
    codes = language_codes(written)
    return codes[0] if len(codes) == 1 else None


@lru_cache(maxsize=1024)
def language_codes(written: str | None) -> tuple[str, ...]:
    """Return the code of each language in a list such as `eng; fre` or `English and French`."""
    name = " ".join((written or "").casefold().split())
    if _UNSTATED.fullmatch(name):
        return ()
    if len(name) == 2 or name in _codes():
        return (_code(name),)
    name = re.sub(r"\(.*?\)|https?://\S*/|\.utf-?8|@\w+", "", name)
    parts = [part.strip(" .'\"[]?") for part in _APART.split(name)]
    spaced = [word for part in parts for word in part.split()]
    parts = spaced if all(_code(word) in _codes().values() for word in spaced) else parts
    return tuple(dict.fromkeys(_code(part) for part in parts if not _UNSTATED.fullmatch(part)))


def _code(name: str) -> str:
    """Return the code for one tag, name or unambiguous abbreviation, or else the name itself."""
    if tag := re.fullmatch(r"([a-z]{2,3})(?:[-_][\w-]+)?", name):
        name = tag[1]
    if len(name) == 2 or name in _codes():
        return name if len(name) == 2 else _codes()[name]
    begun = {code for full, code in _codes().items() if full.startswith(name) and len(code) == 2}
    return begun.pop() if len(begun) == 1 and len(name) >= _SHORTEST_ABBREVIATION else name


@cache
def _codes() -> dict[str, str]:
    """Map three-letter codes, and the names of languages in several languages, to their codes."""
    from babel import Locale
    from babel.core import get_global

    codes = {old: new.split("_")[0] for old, new in get_global("language_aliases").items()}
    for locale in reversed(_NAMED_IN):
        codes |= {name.casefold(): code.split("_")[0] for code, name in Locale(locale).languages.items()}
    return codes
