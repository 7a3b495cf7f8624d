"""Finds the question in a letter. People tell their story first, and it would crowd out what they ask."""

import regex

from reticent.query.entities import names
from reticent.query.requests import INTERROGATIVES
from reticent.text.language import detect
from reticent.text.quality import frequencies
from reticent.text.sentences import sentences
from reticent.text.views import WORD, words

_SHORT = 140
"""A text of at most this many characters is taken whole."""
_PRONOUNS = frozenset(
    words(
        "he him his she her they them their it its there er ihm ihn ihr sein seine sie dort il elle "
        "ils elles lui son sa ses leur él ella ellos su sus lei suo sua "
        "hij zij hem haar zijn он она они его её их ему ей"
    )
)
_QUESTION_MARK = regex.compile(r"[?？؟]\W*$")
_INTERROGATIVE = regex.compile(rf"(?i)\b(?:{INTERROGATIVES})\b")
_INDIRECT = regex.compile(
    r"(?i)\b(?:to (?:know|learn|discover|find out)|wonder\w*|tell (?:me|us)|wissen|wüsste|erfahren|frage mich"
    r"|savoir|me demande|me dire|saber|sapere|weten|знать|узнать)(?: \w+)?,? "
    rf"(?:{INTERROGATIVES}|if|whether|ob|si|s['’]ils?|ce qu\w*)\b"
)
_EVERYDAY = 2e-5
"""The frequency of words such as "help" and "advice", which alone say nothing of what is wanted."""
_ABBREVIATION = regex.compile(r"\b\p{Lu}\p{L}{0,4}\.$")


def focused(question: str) -> str:
    """Give the sentences that ask. If they name nobody, put before them those that say who is meant."""
    if len(question) <= _SHORT:
        return question
    parts, language = [question[start:end] for start, end in sentences(question)], detect(question)
    if not (asking := [at for at, part in enumerate(parts) if _asks(part, language)]):
        return question
    first = asking[0]
    while first and _ABBREVIATION.search(parts[first - 1]):
        first -= 1
    asked = " ".join(parts[first : asking[-1] + 1])
    named = [part for part in parts[:first] if any(len(name) > 1 and name.isalpha() for name in names(part))]
    # The pronoun in "a-t-il" only marks a question, and refers to nobody.
    refers = not _PRONOUNS.isdisjoint(words(regex.sub(r"-t-(il|elle)\b", "", asked)))
    if named and refers and not names(asked):
        return " ".join([*dict.fromkeys([named[0], named[-1]]), asked])
    if named and named[-1] == parts[first - 1] and len(named[-1]) <= _SHORT - 40 and not names(asked):
        return f"{named[-1]} {asked}"
    return asked


def _asks(sentence: str, language: str | None) -> bool:
    """Say whether a sentence asks for a fact, directly or not. "Can you help me?" asks for none."""
    if _INDIRECT.search(sentence):
        return True
    known = frequencies(language, "small")
    particular = any(known.get(word.casefold(), 0) < _EVERYDAY for word in WORD.findall(sentence))
    about_someone = not _PRONOUNS.isdisjoint(words(sentence)[1:3]) and language != "de"
    return bool(
        _QUESTION_MARK.search(sentence) and (particular or about_someone or _INTERROGATIVE.search(sentence))
    )
