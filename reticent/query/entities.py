"""The names, numbers and dates that a question mentions."""

from functools import lru_cache

import regex

from reticent.text.views import WORD, readable, words

_YEAR = regex.compile(r"(?<![\d$£€]|\d[.,'’])(?:1[4-9]|20)\d\d(?!\d|[.,'’]\d)")


def names(question: str) -> list[str]:
    """The folded words that print marks out, by a capital or a digit. In German these are all nouns."""
    found = WORD.findall(readable(question))
    marked = [word for place, word in enumerate(found) if word[0].isdigit() or (place and word[0].isupper())]
    return list(dict.fromkeys(words(" ".join(marked))))


def years(question: str) -> list[int]:
    return sorted(set(map(int, _YEAR.findall(question))))


def months(question: str, language: str | None) -> list[int]:
    known = _month_names(language or "en")
    return sorted({known[word] for word in words(question) if word in known})


@lru_cache(maxsize=128)
def _month_names(language: str) -> dict[str, int]:
    from babel import localedata
    from babel.dates import get_month_names

    if not localedata.exists(language):
        return {}
    tables = [get_month_names("wide", context, language) for context in ("format", "stand-alone")]
    return {word: month for table in tables for month, name in table.items() for word in words(name)[-1:]}
