"""The kind of thing that a question asks for, from its interrogative."""

from typing import Literal

import regex

from reticent.text.views import fold

Kind = Literal["quantity", "time", "name", "place"]

# English, German, French, Spanish, Italian, Dutch and Russian, folded. In any other language a question
# has no kind, and the cross-encoder alone decides.
_INTERROGATIVES: dict[Kind, str] = {
    "quantity": "how (many|much|long|old|large|big|far|high|often)|what (age|amount|sum|price|percent\\w*)"
    "|wie ?viel\\w*|wie (alt|lang\\w*|hoch|gross|weit|oft)|welche\\w? (summe|betrag|preis)"
    "|combien|quel(le)? (age|prix|somme|montant|pourcentage)|cuant[oa]s?|que (edad|porcentaje)"
    "|quant[oaie]|hoeveel|скольк\\w*",
    "time": "when|(what|which) (year|date|day|time|hour|month)|wann|welche\\w? (jahr|tag|datum|uhrzeit|monat)"
    "\\w*|quand|quel(le)? (annee|date|jour|heure|mois)|cuando|que (ano|fecha|dia|hora)|quando|wanneer"
    "|когда|каком году",
    "name": "who|whom|whose|(the|what) name|wer|wem|wen|wessen|wie (hiess|heisst)\\w*|qui|le nom"
    "|s appel\\w*|quien(es)?|se llam\\w*|chi|кто|кого|кому|кем|как (звали|называ\\w*)",
    "place": "where|wo|woher|wohin|^(d )?ou|donde|dove|waar|где|куда|откуда",
}
_ASKING = regex.compile("|".join(rf"\b(?P<{kind}>{words})\b" for kind, words in _INTERROGATIVES.items()))
_GENERAL = regex.compile(
    r"\b(why|warum|pourquoi|what|which|welche\w?|was|quel(le)?s?|que|cual(es)?|quale|welke?|что|как\w*)\b"
)


def kind_of(question: str) -> Kind | None:
    """The first interrogative decides: a later "who" or "where" begins a relative clause."""
    folded = fold(question)
    found, general = _ASKING.search(folded), _GENERAL.search(folded)
    if not found:
        return None
    kind = next(kind for kind in _INTERROGATIVES if found[kind])
    relative = general and general.end() < found.start() and " " not in found[0]
    return None if relative else kind
