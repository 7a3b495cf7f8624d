"""The question in a letter: people tell their story first, and its words would crowd out what they ask."""

import regex

from reticent.text.mentions import names
from reticent.text.sentences import sentences
from reticent.text.views import words

_SHORT = 140
"""Characters. So short a text is all question, and so short a sentence before one sets its scene."""
_PRONOUNS = frozenset(
    words(
        "he him his she her they them their it its there er ihm ihn ihr sein seine sie dort il elle "
        "ils elles lui son sa ses leur él ella ellos su sus lei suo sua "
        "hij zij hem haar zijn он она они его её их ему ей"
    )
)
_ASKS = regex.compile(r"[?？؟]\W*$")
_ABBREVIATION = regex.compile(r"\b\p{Lu}\p{L}{0,4}\.$")


def focused(question: str) -> str:
    """Its sentences that ask, after the one that says whom they mean, if they do not say so themselves."""
    parts = [question[start:end] for start, end in sentences(question)]
    asking = [at for at, part in enumerate(parts) if _ASKS.search(part)]
    if len(question) <= _SHORT or not asking:
        return question
    first = asking[0]
    while first and _ABBREVIATION.search(parts[first - 1]):
        first -= 1
    asked = " ".join(parts[first : asking[-1] + 1])
    named = [part for part in parts[:first] if any(len(name) > 1 and name.isalpha() for name in names(part))]
    # Not the pronoun of "a-t-il" or "y a-t-il", which only marks a question.
    refers = not _PRONOUNS.isdisjoint(words(regex.sub(r"-t-(il|elle)\b", "", asked)))
    if named and refers and not names(asked):
        return " ".join([*dict.fromkeys([named[0], named[-1]]), asked])
    if named and named[-1] == parts[first - 1] and len(named[-1]) <= _SHORT - 40 and not names(asked):
        return f"{named[-1]} {asked}"
    return asked
