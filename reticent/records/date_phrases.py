"""Reads the ranges and guesses of catalogues, such as "ca. 1887", "[188-?]" and "21-28 March 1887"."""

import re
from collections.abc import Iterator
from unicodedata import normalize

from reticent.records.calendar_dates import Order, calendar_date, is_numeric, without_time

Ends = tuple[str | None, str | None]
"""The first and last calendar date of a range in ISO form. None stands for an open end."""


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_BRACKETS = _pattern(r"[\[\](){}<>]|^'")
_APPROXIMATE = _pattern(
    r"\b(?:circa|ca?|about|around|approx(?:imately)?|um|etwa|gegen|vers|env(?:iron)?)(?:\. ?| |(?=\d{3}))"
    r"|[~%]"
)
_UNCERTAIN = _pattern(
    r"\?|\b(?:probably|possibly|perhaps|wohl|vermutlich|wahrscheinlich|probablement|peut-être)\b"
)
_PART_OF = _pattern(r"^(?:the )?(?:early|mid|late|anfang|mitte|ende|(?:début|milieu|fin)(?: d[eu]s?)?)[ -]")
_UNKNOWN_DIGITS = _pattern(r"(?<!\d)(?:\d{3}\?|\d\d\?\?)")
_UNKNOWN_PARTS = _pattern(r"(?<=^\d{4})-(?:xx|uu|\?\?)(?:-..)?$|(?<=^\d{4}-\d\d)-(?:xx|uu|\?\?)$")
_DECADE = _pattern(r"(?:the |(?:les )?années )?(\d{3})(?:[xu_-]|0['’]?s|0er(?: jahre)?|(?<=années \d{3})0)")
_HUNDREDS = _pattern(r"(?:the )?(\d\d)(?:[xu_-]{2}|00['’]?s)")
_CENTURY = _pattern(
    r"(?:the )?(\d\d|[xvi]{2,5})(?:th|st|e|ème|\.)?[ -]?(?:century|cent|jahrhundert|jhd?|siècle)"
)
_ROMAN_CENTURIES = ["xi", "xii", "xiii", "xiv", "xv", "xvi", "xvii", "xviii", "xix", "xx", "xxi"]
# In the northern hemisphere. A winter may be that at the beginning of its year, or that at its end.
_SEASONS = {
    "spring|frühling|frühjahr|printemps|21": ("03", 0, "05"),
    "summer|sommer|été|22": ("06", 0, "08"),
    "autumn|fall|herbst|automne|23": ("09", 0, "11"),
    "winter|hiver|24": ("01", 1, "02"),
}
_SEASON = _pattern(r"([^\W\d]+),? (?:of )?(\d{4})|(\d{4})[ ,-]+(\w+)")
_WINTER = _pattern(r"(?:winter|hiver) (?:of )?(\d{4}.+)")
_UNTIL = _pattern(r"(?:\.\./?|(?:before|not after|until|vor|nicht nach|bis|avant|pas après|ante) )(.+)")
_SINCE = _pattern(
    r"(?:after|not before|since|nach|nicht vor|ab|seit|après|pas avant|depuis|post) (.+)"
    r"|(.*\d{4}.*?) ?(?:[/-]|/?\.\.|[/-]9999)"
)
_BETWEEN = _pattern(r"^(?:between|from|zwischen|von|vom|entre|de|du) ")
_TO = _pattern(r" ?(?:/|--?|\.\.|&) ?| (?:to|and|or|until|through|bis|und|oder|à|au|et|ou) ")
_SHORT_RANGE = _pattern(r"(\d\d)(\d\d) ?[/-] ?(\d\d)")
_DAY = _pattern(r"(\d\d?)(?:st|nd|rd|th|er|\.)?")
_YEAR, _NAME = re.compile(r"\d{4}"), re.compile(r"[^\W\d]{3}")
_A_MONTH, _A_DAY = len("1887-03"), len("1887-03-21")


def read_phrase(text: str, order: Order | None) -> tuple[str | None, str | None, str] | None:
    """Return a phrase's two ends and its mark of doubt (`~`, `?` or ""), or None if it is unreadable."""
    text = re.sub("[‐-―−]", "-", " ".join(_BRACKETS.sub("", normalize("NFKC", text)).split()))
    text = _UNKNOWN_DIGITS.sub(lambda match: match[0].replace("?", "x"), _UNKNOWN_PARTS.sub("", text))
    doubt = "~" if _APPROXIMATE.search(text) else "?" if _UNCERTAIN.search(text) else ""
    text = " ".join(_UNCERTAIN.sub("", _APPROXIMATE.sub("", text)).split())
    text = without_time(re.sub(r"(?<!\.)[.,;]$|(?<=^\d{4})\.0$", "", text))
    ends = _short_range(text) or (None if is_numeric(text) else _range(text, order)) or _period(text, order)
    return ends and (*ends, doubt)


def _period(text: str, order: Order | None) -> tuple[str, str] | None:
    """Return the ends of a century, decade, season, year, month or day. "Late 1880s" is the whole decade."""
    text = _PART_OF.sub("", text)
    if match := _HUNDREDS.fullmatch(text):
        return f"{match[1]}00", f"{match[1]}99"
    if match := _DECADE.fullmatch(text):
        return f"{match[1]}0", f"{match[1]}9"
    if (match := _CENTURY.fullmatch(text)) and (hundreds := _hundreds(match[1].lower())):
        return f"{hundreds}00", f"{hundreds}99"
    if match := _SEASON.fullmatch(text):
        name, year = match[1] or match[4], int(match[2] or match[3])
        for names, (first, later, last) in _SEASONS.items():
            if re.fullmatch(names, name.lower()):
                return f"{year:04}-{first}", f"{year + later:04}-{last}"
    date = calendar_date(text, order)
    return (date, date) if date else None


def _hundreds(century: str) -> int | None:
    """Return the first two digits of a century's years: 18 for `19` or `xix`."""
    if century in _ROMAN_CENTURIES:
        return _ROMAN_CENTURIES.index(century) + 10
    return int(century) - 1 if century.isdecimal() and int(century) > 10 else None


def _short_range(text: str) -> Ends | None:
    """Read a range such as 1887-89. A second number that could be a month is taken for one."""
    match = _SHORT_RANGE.fullmatch(text)
    if match and int(match[3]) > max(int(match[2]), 12):
        return match[1] + match[2], match[1] + match[3]
    return None


def _range(text: str, order: Order | None) -> Ends | None:
    """Read a range with two ends or with one, such as "before 1900", or a winter that spans two years."""
    winter = _WINTER.fullmatch(text)
    years = winter and (_short_range(winter[1]) or _range(winter[1], order))
    if years and all(_YEAR.fullmatch(year or "") for year in years):
        return f"{years[0]}-12", f"{years[1]}-02"
    if (match := _UNTIL.fullmatch(text)) and (period := _period(match[1], order)):
        return None, period[1]
    if (match := _SINCE.fullmatch(text)) and (period := _period(match[1] or match[2], order)):
        return period[0], None
    return next(_joined(_BETWEEN.sub("", text), order), None)


def _joined(text: str, order: Order | None) -> Iterator[Ends]:
    """Yield each way to read the text as two dates, of which one may leave out what both share."""
    for joint in _TO.finditer(text):
        left, right = without_time(text[: joint.start()]), text[joint.end() :]
        # In "March 21-28, 1887" the month is on one side, and the year on the other.
        if _NAME.search(left) and (match := re.fullmatch(rf"{_DAY.pattern},? (\d{{4}})", right)):
            if start := _completed(left, match[2], _A_DAY, order):
                yield from ((start, end) for end in _on_day(start, match[1]))
            continue
        first, last = _period(left, order), _period(right, order)
        if first and last:
            yield first[0], last[1]
        elif last:
            for start in _borrowing(left, last[1], right, order):
                # "28 December - 3 January 1888" begins in the year before.
                turns = start[:_A_MONTH] > last[1][:_A_MONTH]
                yield f"{int(start[:4]) - turns:04}{start[4:]}", last[1]
        elif first:
            yield from ((first[0], end) for end in _borrowing(right, first[0], left, order))


def _borrowing(short: str, other: str, written: str, order: Order | None) -> Iterator[str]:
    """Complete a `short` date that lacks its year, or its month too, from the range's `other` end."""
    if match := _DAY.fullmatch(short):
        yield from _on_day(other, match[1])
    elif _NAME.search(short) and _NAME.search(written) and len(other) >= _A_MONTH:
        yield from filter(None, [_completed(short, other[:4], len(other), order)])


def _completed(short: str, year: str, length: int, order: Order | None) -> str | None:
    """Add a year to a date that has none, if the result has the `length` of the range's other end."""
    date = None if _YEAR.search(short) else calendar_date(f"{short} {year}", order)
    return date if date and len(date) == length else None


def _on_day(date: str, day: str) -> Iterator[str]:
    """Yield the date with its day replaced, if it has a day and the new one exists."""
    if len(date) == _A_DAY and int(day):
        yield from filter(None, [calendar_date(f"{date[:_A_MONTH]}-{day}", None)])
