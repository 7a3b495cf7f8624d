"""Language codes from the many ways in which catalogues write them."""

import re
from functools import cache, lru_cache

_UNSTATED = {"", "und", "mul", "zxx", "mis", "none", "unknown", "n/a"}
_NAMED_IN = ("en", "de", "fr", "es", "it", "nl", "pt", "sv", "da", "fi", "pl", "cs", "ru", "ar")


@lru_cache(maxsize=1024)
def language_code(written: str | None) -> str | None:
    """`de` for `DE`, `de-CH`, `ger`, `deu`, `German` or `Deutsch`. What is not known stays, in lower case."""
    name = " ".join((written or "").casefold().split())
    if name in _UNSTATED:
        return None
    if tag := re.fullmatch(r"([a-z]{2,3})(?:[-_][\w-]+)?", name):
        name = tag[1]
    return name if len(name) == 2 else _codes().get(name, name)


@cache
def _codes() -> dict[str, str]:
    from babel import Locale
    from babel.core import get_global

    codes = {old: new.split("_")[0] for old, new in get_global("language_aliases").items()}
    for locale in reversed(_NAMED_IN):
        codes |= {name.casefold(): code.split("_")[0] for code, name in Locale(locale).languages.items()}
    return codes
