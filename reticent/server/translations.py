"""What the pages say, in each of their languages. The sentences are in `locales/`."""

import tomllib
from collections.abc import Iterable
from datetime import date
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from babel import Locale, UnknownLocaleError
from babel.dates import format_date
from babel.lists import format_list
from babel.numbers import format_decimal, format_percent

from reticent.records.calibration import Calibration
from reticent.records.dates import date_parts

LANGUAGES = {"en": "English", "de": "Deutsch", "fr": "Français"}
# British English puts the day first, as the other two languages do.
_LOCALES = {"en": "en_GB"}
_DATE_FORMS = {2: "LLLL y", 3: "long"}
_DOUBTS = {"~": "approximate", "?": "uncertain"}


class Wording:
    """The sentences, numbers and dates of one language. Templates know it as `t`."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._locale = Locale.parse(_LOCALES.get(language, language))
        path = Path(__file__).parent / "locales" / f"{language}.toml"
        self.sentences = tomllib.loads(path.read_text(encoding="utf-8"))

    def __call__(self, key: str, /, **values: Any) -> str:
        """Return the sentence `table.name`, filled in. One with plural forms takes its number as `n`."""
        table, name = key.split(".")
        sentence = self.sentences[table][name]
        if isinstance(sentence, dict):
            sentence = sentence.get(self._locale.plural_form(values["n"]), sentence["other"])
        shown = {
            name: self.number(value) if isinstance(value, int) else value for name, value in values.items()
        }
        return sentence.format(**shown)

    def number(self, number: int) -> str:
        return format_decimal(number, locale=self._locale)

    def percent(self, share: float, decimals: int = 0) -> str:
        return format_percent(round(share, 2 + decimals), locale=self._locale, decimal_quantization=False)

    def date(self, iso: str) -> str:
        """Return a date in words, no more precise and no surer than it is given."""
        first, last, doubt = date_parts(iso)
        shown = {"first": _in_words(first, self._locale), "last": _in_words(last, self._locale)}
        form = "until" if not first else "since" if not last else "range"
        words = shown["first"] if first == last else self(f"date.{form}", **shown)
        return self(f"date.{_DOUBTS[doubt]}", date=words) if doubt else words

    def weekdays(self) -> list[tuple[str, str]]:
        """Return the short and the full name of each day, from Monday."""
        names = self._locale.days["stand-alone"]
        return [(names["short"][day], names["wide"][day]) for day in range(7)]

    def certificate(self, calibration: Calibration) -> str:
        risk, confidence = (self.percent(share, 2) for share in (calibration.risk, calibration.confidence))
        return self("answer.certified", risk=risk, confidence=confidence, questions=calibration.questions)

    def language_name(self, code: str | None) -> str:
        return self._locale.languages.get(code, code) if code else self("source.unknown_language")

    def language_names(self, codes: Iterable[str | None]) -> str:
        return format_list([self.language_name(code) for code in codes], locale=self._locale)


def _in_words(iso: str | None, locale: Locale) -> str:
    parts = [int(part) for part in iso[:10].split("-")] if iso else []
    if len(parts) not in _DATE_FORMS:
        return iso or ""
    return format_date(date(*[*parts, 1][:3]), _DATE_FORMS[len(parts)], locale=locale)


@cache
def wording(language: str) -> Wording:
    return Wording(language)


def preferred_language(accept_language: str, default: str) -> str:
    """Return the first of our languages that the browser lists, as it does in order of preference."""
    listed = (
        entry.partition(";")[0].partition("-")[0].strip().lower() for entry in accept_language.split(",")
    )
    return next((language for language in listed if language in LANGUAGES), default)


@lru_cache(maxsize=256)
def direction(language: str | None) -> str:
    """Return the value of HTML's `dir` for a text in this language."""
    try:
        return Locale.parse(language, sep="-").text_direction if language else "auto"
    except (UnknownLocaleError, ValueError):
        return "auto"
