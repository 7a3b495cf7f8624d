"""Finds the words that deny something, in several languages. They are in folded form."""

from itertools import pairwise

from reticent.text.views import words

NEGATIONS = frozenset(
    words(
        "no not nor none never neither nothing nobody cannot without"
        " nicht nichts nie niemals niemand nein kein keine keinem keinen keiner keines ohne weder"
        " ne n ni non pas point jamais rien aucun aucune nul nulle sans"
        " nunca nada nadie ningún ninguna ninguno sin não nem sem mai senza niet geen nooit zonder"
        " не ни нет без никогда"
    )
)
"""Every word that may deny in one of these languages."""
DENIALS = NEGATIONS - {"mai", "point", "n"}
"""The negations, less those that are more often a month, a noun or an initial."""


def denials(text: str) -> list[str]:
    """List the words of a text that deny something, "didn't" among them."""
    said = words(text)
    contracted = ("not" for last, word in pairwise(said) if word == "t" and last[-1] == "n")
    return [*(word for word in said if word in DENIALS), *contracted]
