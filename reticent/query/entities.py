"""Picks out the names, numbers and dates that a question mentions."""

from functools import lru_cache

import regex

from reticent.text.views import WORD, readable, words

_YEAR = regex.compile(r"(?<![\d$£€]|\d[.,'’])(?:1[4-9]|20)\d\d(?!\d|[.,'’]\d)")


def names(question: str) -> list[str]:
    """Give the folded words that begin with a digit, or with a capital after the first word.

    In German, that takes in every noun.
    """
    found = WORD.findall(readable(question))
    marked = [word for place, word in enumerate(found) if word[0].isdigit() or (place and word[0].isupper())]
    return list(dict.fromkeys(words(" ".join(marked))))


def years(question: str) -> list[int]:
    """Give the numbers from 1400 to 2099 that are not sums of money or parts of a larger number."""
    return sorted(set(map(int, _YEAR.findall(question))))


def months(question: str, language: str | None) -> list[int]:
    """Give the numbers of the months that it names in that language, or in English if that is unknown."""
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
