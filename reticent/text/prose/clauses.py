"""Cuts a reply into clauses, and recognises those that decline to answer."""

from typing import NamedTuple

import regex

from reticent.text.sentences import sentences
from reticent.text.views import fold

_SOURCE = r"(?:passages?|sources?|doc(?:ument)?s?|contexts?|quellen?|dokument|abschnitt|auszug|extraits?)"
_MARKUP = regex.compile(
    rf"(?i)\[\^?(?:{_SOURCE}[ :_]{{0,2}})?\d{{1,2}}(?:[,;–-] ?\d{{1,2}})*\]|【[^】]{{0,40}}】"
    rf"|[(\[]{_SOURCE}\b[^()\[\]]{{0,60}}[)\]]|(?<=\b{_SOURCE}) \d{{1,2}}\b|(?<=\D)[¹²³⁴-⁹]+|[*`#]+"
)
_TURN = regex.compile(
    r"(?i);|\s[—–]\s|—|\b(?=(?:but|(?:al)?though|whereas|sondern|obwohl|auch wenn|mais|bien que|même si)\b)"
    r"|,\s(?=(?:however|yet|so|only|aber|doch|jedoch|allerdings|daher|nur|cependant|toutefois|donc)\b)"
)


def _any(*patterns: str) -> "regex.Pattern[str]":
    return regex.compile(rf"\b(?:{'|'.join(patterns)})\b")


# All of these match folded text, in which "doesn't" is "doesn t" and "erwähnt" is "erwahnt".
_GAP = r"(?:\w+ ){0,3}"
_DE_TELLS = (
    r"(?:genannt|nenn\w+|erwahn\w+|angegeben|angeben|hervor|sag\w+|gesagt|beantwort\w+|entnehmen|enthalt\w*"
    r"|ersichtlich|bekannt|steht|stehen|find\w+|weiss|wissen|verrat\w*|bericht\w+|vermerkt|uberliefert"
    r"|feststell\w+|ermitteln|bestimmen|lesbar|entziffer\w+|beziffert|(?:weiter)?helfen|belegt|rede)"
)
_DECLINES = _any(
    rf"(?:not|\w+n t|cannot|never|unable to|impossible to|no way to|neither|nor) {_GAP}"
    r"(?:know\w*|say\w*|said|stat(?:es?|ed)|mention\w*|specif\w+|provid\w+|contain\w*|giv(?:es?|en)|tell\w*"
    r"|find|found in|determin\w+|answer\w*|includ\w+|indicat\w+|name[sd]?|record\w*|identif\w+|report\w*"
    r"|address\w*|cover\w*|discuss\w*|list\w*|reveal\w*|legible|readable|make out|see|help|confirm|available"
    r"|information|details?|in the (?:\w+ )?(?:passages?|texts?|context|documents?|sources?))",
    rf"no {_GAP}(?:information|mention|answer|indication|details?|record|reference|evidence|idea|data)",
    r"(?:no|none|nothing|neither) (?:\w+ ){0,7}(?:given|mention\w*|stated|named|recorded|specif\w+|says?)",
    r"(?:says?|contains?|have|find|found|is|s) nothing|nothing (?:about|in|on|here)|silent",
    r"(?:gives?|names?|mentions?|contains?|provides?|records?) no",
    r"(?:passages?|texts?|articles?) (?:are|is) about (?:\w+ ){1,12}not",
    r"unanswerable|insufficient|^(?:\w+ ){0,6}(?:unknown|unclear)$|(?:is|s) (?:unknown|unclear|missing)",
    r"^(?:n a|none|null|i m not sure|i am not sure|not sure)$|illegible|unreadable|too (?:garbled|damaged)",
    rf"(?:nicht|nichts|kein\w*|weder|nirgends) (?:\w+ ){{0,9}}{_DE_TELLS}",
    rf"(?:{_DE_TELLS}|geht|gibt|geben) (?:\w+ ){{0,9}}(?:nicht|nichts|kein\w*)",
    rf"kein\w* {_GAP}(?:angabe\w*|information\w*|hinweis\w*|antwort|ahnung|auskunft)",
    r"unbekannt|unleserlich|unlesbar|unklar|nicht im (?:text|kontext)",
    rf"(?:ne|n) {_GAP}(?:sai[st]|di[st]|disent|mentionn\w+|precis\w+|indiqu\w+|donn\w+|conti\w+|fourni\w+"
    r"|permet\w*|peu[xt]|puis|trouve\w*|figure\w*|nomm\w+|parl\w+|dispose|cit\w+|connai\w+|evoqu\w+"
    r"|apparait|repond\w*) (?:\w+ ){0,2}(?:pas|rien|aucun\w*|ni|nulle)",
    rf"(?:pas|non|nulle part) {_GAP}(?:mentionn|precis|indiqu|donn|nomm|specifi|cit)ee?s?",
    rf"(?:aucun\w*|pas d|pas de|pas cette) {_GAP}(?:information|mention|indication|reponse|precision)s?",
    r"(?:aucun\w*|rien) (?:\w+ ){0,6}(?:ne|n) (?:\w+ )?(?:mentionn|precis|indiqu|donn|parl|di|permet)\w+",
    r"impossible (?:de|a)|inconnue?|illisible|j ignore|pas (?:dans (?:le|les|ce|ces)|question|lisible)",
)
_ASIDE = _any(
    r"(?:no|any|much) (?:more|further|other)|further|else|beyond|additional|first name|more about",
    r"weitere\w*|naher\w*|mehr (?:\w+ ){0,4}nicht|daruber hinaus|vorname\w*",
    r"davantage|d autres?|pas plus|rien de plus|prenom",
)
_SOFTENED = _any(
    r"explicit\w*|directly|outright|for (?:certain|sure)|in places|partly",
    r"ausdrucklich|direkt|teilweise|directement|en partie",
)
_GUESSES = _any(
    r"probabl\w+|(?<!un)likely|presumably|perhaps|guess|suggests?|implies|(?:appears?|seems?) to be",
    r"i (?:believe|think|d say|would say)|answer (?:is|would be)|would have|i (?:d |would )?estimate",
    r"wahrscheinlich|vermut\w+|wohl|durfte|vielleicht|schatz\w+|tippe",
    r"sans doute|vraisemblablement|peut etre|je (?:pense|dirais|suppose)|j estime\w*|hypothese|il semble",
)
_NO_GUESS = _any(
    r"(?:not|t|cannot|only|be a|without) (?:\w+ ){0,2}guess\w*",
    # A guess at why the passages lack the answer, or at where to look for it.
    r"ocr|scan|missing|lost|garbled|pages?|issues?|archi\w+|\w+archiv|records|you|your|elsewhere|another",
    r"fehlt|hilft|ihnen|ausgaben?|anderen?|manque|vous|ailleurs|autres?",
)
_DESCRIBES = _any(
    r"(?:mention\w*|erwahn\w+)\b(?! (?:that|dass|que?)\b)|refers? to|occurs?|evoqu\w+|talks? about"
)


class Clause(NamedTuple):
    """A part of a reply, with the cues that were found in it."""

    text: str
    sentence: int
    """The number of its sentence, from 0."""
    declines: bool
    """It says that the answer is not known, or not in the passages."""
    aside: bool
    """It speaks of further details, so what it declines is not the question."""
    softened: bool
    """It has a word such as "explicitly", which leaves room for an answer."""
    guesses: bool
    """It ventures an answer, with a word such as "probably"."""
    mentions: bool
    """It says only that something occurs in the passages."""


def clauses(reply: str) -> list[Clause]:
    """List a reply's clauses, without citation marks, emphasis or a model's notes before its answer."""
    text = _MARKUP.sub("", reply.rpartition("</think>")[2])
    found = []
    for number, (start, end) in enumerate(sentences(text)):
        for part in _TURN.split(text[start:end]):
            if folded := fold(part):
                declines, aside, softened = (
                    bool(cue.search(folded)) for cue in (_DECLINES, _ASIDE, _SOFTENED)
                )
                guesses = bool(_GUESSES.search(folded)) and not _NO_GUESS.search(folded)
                mentions = bool(_DESCRIBES.search(folded))
                found.append(Clause(part, number, declines, aside, softened, guesses, mentions))
    return found
