"""Whether what a reader typed into the one search box is words to find, or a question to answer."""

from collections.abc import Callable

import regex

from reticent.query.requests import INTERROGATIVES, subject_of

_LONGEST_NAME = 5
"""Words. A longer text that the archive does not have as a phrase is taken for a question."""
_ENDS_A_QUESTION = regex.compile(r"[?？؟](?!\w)|¿")
_INTERROGATIVE = regex.compile(rf"(?i)\b(?:{INTERROGATIVES})\b")
_QUOTED = regex.compile(r"[\"“„«][^\"“”„«»]*[\"”“»]")


def words_to_find(typed: str, has_matches: Callable[[str], bool]) -> str | None:
    """Return the query for `find` in what was typed, or None if it is a question for `ask`.

    Question marks, operators and forms such as "everything on X" decide by themselves. For the rest,
    `has_matches` says whether the archive has a query: "War of the Roses" opens like a German question, but
    is found if it is printed so.
    """
    typed = typed.strip()
    subject = subject_of(typed)
    if subject and subject != typed:
        return subject
    if _ENDS_A_QUESTION.search(_QUOTED.sub("", typed)):
        return None
    # The question marks that are left stand for one letter, as in wom?n.
    plain = _QUOTED.sub("x", typed).replace("?", "x")
    words = plain.split()
    if subject or subject_of(plain) or len(words) <= 2:
        return typed
    asks = _INTERROGATIVE.search(plain) or not subject_of(" ".join(words[:3]))
    if not asks and len(words) <= _LONGEST_NAME and (plain.istitle() or has_matches(typed)):
        return typed
    return typed if has_matches(f'"{typed}"') else None
