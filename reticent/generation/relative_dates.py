"""Works out the day that "on Saturday", "gestern" or "the 3rd inst." means in an issue of a known date."""

from contextlib import suppress
from datetime import date, timedelta
from functools import cache

import regex

from reticent.query.entities import years
from reticent.records.answers import MAX_QUOTED
from reticent.records.dates import is_day
from reticent.records.documents import Passage, Span
from reticent.text.spans import enclosing
from reticent.text.views import fold

# These patterns match folded text. In other languages the tense cannot be told, so nothing is inferred.
_DAYS_AWAY = {
    "en": {"day before yesterday": -2, "yesterday": -1, "last (night|evening)": -1, "to ?(day|night)": 0}
    | {"this (day|morning|afternoon|evening)": 0, "day after to ?morrow": 2, "to ?morrow": 1},
    "de": {"vorgestern": -2, "gestern": -1, "heute": 0, "ubermorgen": 2},
    "fr": {
        "avant hier": -2,
        "hier": -1,
        "aujourd hui": 0,
        "ce (matin|soir)": 0,
        "apres demain": 2,
        "demain": 1,
    },
}
_AHEAD = {
    "en": r"next|will|shall|(is|are) to|fixed for|until|till|(adjourned|remanded|postponed) to",
    "de": r"nachste\w?|kommende\w?|kunftige\w?|wird|werden|soll|sollen|findet|bis",
    "fr": r"prochain|\w{2,}(era|eront|ira|iront|dra|dront)|aura|auront|sera|doit|doivent|jusqu",
}
_BEHIND = {"en": "last", "de": r"letzte\w?|vorige\w?|vergangene\w?", "fr": "dernier"}
_VAGUE = regex.compile(
    r"\b(week|fortnight|se nnight|every|each|previous|following|preceding|woche|jeden"
    r"|tagen|semaine|chaque|tous|suivant|precedent|huit|good|easter|whit|\d{4}"
    r"|(week|month|year)s?|twelvemonth|wochen|monat\w*|jahr\w*|semaines|mois|ans?|annees?|quinze)\b"
)
_LOOKING_BACK = regex.compile(r"\b(years ago|vor \w+ jahren|il y a \w+ ans)\b")
_IN_MONTH = regex.compile(
    r"\b(\d\d?) ?(?:st|nd|rd|th|d|er|ten)? (?:(inst|instant|d m|dies|courant)|(ult|ultimo|v m))\b"
)


def inferred_date(story: Passage, answer: Span) -> str | None:
    """Give the day that those words of a story probably mean, or None if there is any doubt.

    The answer must be little more than one such expression, and the issue's day must be known.
    """
    text, language = story.text, story.language
    said, around = fold(text[slice(*answer)]), fold(text[slice(*enclosing(text, answer, MAX_QUOTED))])
    if language not in _DAYS_AWAY or len(said.split()) > 8 or not is_day(story.date):
        return None
    printed = date.fromisoformat(story.date or "")
    if _has_its_own_date(f"{story.title or ''}\n{story.lead}\n{text[: answer.start]}", printed, language):
        return None
    # "This day" may go on with "month".
    following = fold(text[answer.end : answer.end + 30]).split()[:1]
    with suppress(ValueError, OverflowError):
        if found := _IN_MONTH.search(said):
            month = printed if found[2] else printed.replace(day=1) - timedelta(1)
            return month.replace(day=int(found[1])).isoformat()
        days = (
            None
            if _VAGUE.search(" ".join([said, *following]))
            else _days_away(said, around, printed, language)
        )
        return None if days is None else (printed + timedelta(days)).isoformat()
    return None


def _has_its_own_date(earlier: str, printed: date, language: str) -> bool:
    """Say whether a story is a reprint or has a dateline, so that its days do not count from the issue's."""
    months = "|".join(name[:3] for name in _names(language, "months").values())
    dateline = rf"\b\d\d?(st|nd|rd|th|er|ten)? ({months})|\b({months})\w* \d\d?(st|nd|rd|th)?\b"
    folded = fold(earlier)
    return bool(
        set(years(earlier)) - {printed.year} or _LOOKING_BACK.search(folded) or regex.search(dateline, folded)
    )


def _days_away(said: str, around: str, printed: date, language: str) -> int | None:
    """Count the days from the issue's to the one that is `said`. The sentence `around` it gives the tense."""

    def has(pattern: str, text: str) -> bool:
        return bool(regex.search(rf"\b({pattern})\b", text))

    for pattern, days in _DAYS_AWAY[language].items():
        if has(pattern, said):
            return days
    named = [day for day, name in _names(language, "days").items() if has(name, said)]
    months = "|".join(_names(language, "months").values())
    # "Saturday the 5th" needs no help, and may not be the last one.
    dated = rf"{{}} (the |le |den )?(\d\d?(st|nd|rd|th|er)?\b(?! (o clock|uhr|h|heures))|{months})"
    if len(named) != 1 or regex.search(dated.replace("{}", _names(language, "days")[named[0]]), around):
        return None
    if has(_AHEAD[language], around) and not has(_BEHIND[language], said):
        # "Will" may belong to another verb of the sentence, so only the answer's own word settles it.
        sure = has(r"next|nachste\w?|kommende\w?|prochain", said)
        return (named[0] - printed.weekday() - 1) % 7 + 1 if sure else None
    if named[0] == printed.weekday() and not has(_BEHIND[language], said):
        return None
    return -((printed.weekday() - named[0] - 1) % 7 + 1)


@cache
def _names(language: str, of: str) -> dict[int, str]:
    """Give the folded names of a language's "days" or "months", by their number."""
    from babel import Locale

    return {at: fold(name) for at, name in getattr(Locale(language), of)["format"]["wide"].items()}
