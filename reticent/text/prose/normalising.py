"""Splits a reply or a gold answer into terms, with one spelling for each number, month, unit and country."""

from functools import cache
from typing import NamedTuple

import regex
from babel import Locale
from text_to_num import alpha2digit

from reticent.text.views import UNSPACED, fold, readable, words

LANGUAGES = "en", "de", "fr"
_FUNCTION_WORDS = {
    "en": "the a an of in on at to by for from with and or is was were are be been it its he she his her they"
    " their that this which who whom what where when how as s has had have did does do near about into",
    "de": "der die das den dem des ein eine einen einem einer eines von vom im am an auf zu zum zur bei aus"
    " mit nach durch für und oder ist war waren sind wurde wurden hat es er sie wer wie wo wann welche"
    " welcher",
    "fr": "le la les l un une de du des d à au aux en dans par sur pour avec et ou est était sont été ont il"
    " elle ce c que qu qui quel quelle sa son ses",
}
_TITLES = (
    "mr mrs miss ms dr sir lady lord captain capt canon rev reverend professor prof doctor master"
    " herr herrn frau fräulein doktor meister kapitän m mme mlle monsieur madame mademoiselle docteur"
    " capitaine"
)
_UNITS = (
    "£ pound pounds pfund livre livres",
    "$ dollar dollars",
    "% percent prozent pourcent",
    "metre metres meter meters metern",
    "km kilometre kilometres kilometer kilometers kilometern",
    "kg kilo kilos kilogram kilograms kilogramm kilogramme kilogrammes",
    "ft foot feet fuß pied pieds",
    "mile miles meile meilen",
    "ton tons tonne tonnes tonnen",
    "guinea guineas guineen guinée guinées",
    "shilling shillings schilling",
    "penny pence",
    "franc francs franken",
    "centime centimes rappen",
    "mark marks",
    "thaler thalern thalers taler talern",
    "minute minutes minuten",
    "hour hours stunde stunden heure heures",
    "day days tage tagen jour jours",
    "week weeks woche wochen semaine semaines",
    "month months monat monate monaten mois",
    "year years jahr jahre jahren ans année années",
    "century centuries jahrhundert jahrhunderts siècle siècles",
)
_UNIT_OF = {fold(word) or word: f"unit:{at}" for at, row in enumerate(_UNITS) for word in row.split()}
_BY_LANGUAGE = {language: frozenset(words(listed)) for language, listed in _FUNCTION_WORDS.items()}
_MINOR = frozenset(words(_TITLES)).union(*_BY_LANGUAGE.values())

_TERM = regex.compile(
    rf"(?V1)\d+(?:\.\d+)?|[{UNSPACED}]|[[\p{{L}}\p{{M}}\p{{No}}]--[{UNSPACED}]]+|[£$%,;:()/]"
)
_THOUSANDS = regex.compile(r"(?<![\d.,])[1-9]\d{0,2}([ ,.'’])\d{3}(?:\1\d{3})*(?!\d)")
_MILLIONS = regex.compile(r"(?i)(?<![\d.])(\d{1,9}(?:\.\d{1,9})?) ?(?:million(?:en|s)?|mio)\b")
_ORDINAL = regex.compile(r"(?<=\d)(?:st|nd|rd|th|[eè]me|er|re|e|ten?)\b")
_ROMAN = regex.compile(r"\b(?=[IVX]{2}|[VX](?:e|ème)\b)(X{0,3})(IX|IV|V?I{0,3})(?:e|ème)?\b")
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_ISO_DATE = regex.compile(r"\b(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)\b")
_NUMERIC_DATE = regex.compile(r"\b(?P<day>\d\d?)(?P<mark>[./]) ?(?P<month>\d\d?)(?P=mark) ?(?P<year>\d{4})\b")
_SPOKEN_YEAR = regex.compile(r"\b(1\d) (\d\d)\b")
_ARTICLE = regex.compile(r"(?i)\b(?:une?|ein|(?:no|the|which|this|that) one|one(?= of))\b(?!\W*$)")


class Term(NamedTuple):
    """A word, number or punctuation mark, and whether it began with a capital."""

    text: str
    """The folded text. A number is in digits, and a month, unit or country is `month:5` or the like."""
    capital: bool = False

    @property
    def is_number(self) -> bool:
        """Whether it is a number. A month counts as one, because it must match exactly too."""
        return self.text[0].isnumeric() or self.text.startswith("month:")

    @property
    def is_unit(self) -> bool:
        return self.text.startswith("unit:")

    @property
    def is_mark(self) -> bool:
        return not self.text[0].isalnum()

    @property
    def is_minor(self) -> bool:
        """Whether it is an article, preposition, title or the like."""
        return self.text in _MINOR


def languages_of(text: str) -> list[str]:
    """List the languages whose function words the text has most of. A bare name may be in any."""
    said = words(text)
    counts = {language: sum(word in known for word in said) for language, known in _BY_LANGUAGE.items()}
    return [language for language in LANGUAGES if counts[language] >= max(counts.values()) - 1]


def terms(text: str, language: str) -> list[Term]:
    """Split a text into words, numbers and punctuation. Number words are read as those of `language`."""
    found = []
    for token in _TERM.findall(_in_digits(readable(text), language)):
        if token[0].isdecimal():
            found.append(Term(regex.sub(r"^0+(?=\d)|\.0+$", "", token)))
        elif word := fold(token) or token:
            # "May" and "march" are months only with a capital.
            plain = word in ("may", "march", "mar") and token.islower()
            found.append(Term(word if plain else _named().get(word, word), token[0].isupper()))
    return found


def _in_digits(text: str, language: str) -> str:
    """Rewrite dates, number words, Roman numerals and ordinals, so that equal numbers are spelt alike."""
    text = _NUMERIC_DATE.sub(_date, _ISO_DATE.sub(_date, text))
    text = _THOUSANDS.sub(lambda found: found[0].replace(found[1], ""), text)
    text = regex.sub(r"(?<=\d),(?=\d\d?\b)", ".", regex.sub(r"(?i)\b(?:per|pour) cent\b", "%", text))
    text = _MILLIONS.sub(lambda found: str(round(float(found[1]) * 1e6)), text)
    text = _ROMAN.sub(lambda found: str(10 * len(found[1]) + _ROMAN_UNITS.index(found[2])), text)
    # Folded, French "où" would read as "ou".
    text = _ARTICLE.sub("a", regex.sub(r"(?i)\boù\b", "where", text)).encode(errors="replace").decode()
    converted = alpha2digit(text, language, 0)
    return _ORDINAL.sub("", text if converted == text else _SPOKEN_YEAR.sub(r"\1\2", converted))


def _date(found: "regex.Match[str]") -> str:
    """Spell out a numeric date. With slashes the day may come first or second, so both readings are given."""
    day, month = int(found["day"]), int(found["month"])
    readings = [(day, month), (month, day)] if "/" in found[0] else [(day, month)]
    names = Locale("en").months["format"]["wide"]
    spelt = [f"{day} {names[month]}" for day, month in readings if month in names]
    return f"{' '.join(spelt)} {found['year']}" if spelt else found[0]


@cache
def _named() -> dict[str, str]:
    """Map the folded names of months and countries, from the Unicode locale data, and of units to terms."""
    named: dict[str, str] = {}
    for locale in map(Locale, LANGUAGES):
        named |= {fold(name): f"country:{code}" for code, name in locale.territories.items()}
        for width in "wide", "abbreviated":
            named |= {fold(name): f"month:{at}" for at, name in locale.months["format"][width].items()}
    return named | _UNIT_OF
