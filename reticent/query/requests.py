"""Tells what kind of request was typed: a bare subject, or a question with several answers."""

import regex

from reticent.text.views import fold

_BARE_WORDS = 3
INTERROGATIVES = (
    "who|whom|whose|what|which|when|where|why|how|wer|wem|wen|was|wann|wo|woher|wohin|warum|wie|welche\\w?"
    "|qui|que|quoi|quand|où|pourquoi|comment|combien|quel(?:le)?s?|quién|qué|cuándo|dónde|cómo|кто|что|когда|где|как"
)
_OPENINGS = (
    r"(?:please |can you )?tell me (?:\w+ )?(?:about|of)",
    r"(?:show |find |list )?(?:me )?(?:every|all|any) (?:mentions?|references?) (?:of|to)",
    r"(?:is there )?(?:any|every)thing (?:about|on)|(?:information|mentions) (?:about|on|of)",
    r"what is known (?:about|of)|what (?:does|do) (?:the archive|you) (?:say|know|have) (?:about|of|on)",
    r"erzähle?n? (?:sie )?mir (?:etwas )?(?:von|über)|(?:alles|was (?:gibt es|weiß man)) (?:über|zu)",
    r"(?:alle|jede) (?:erwähnung|nennung)(?:en)? (?:von|de[rs])",
    r"(?:parlez?-moi|toutes les mentions|chaque mention|que sait-on) (?:de|du|des|d|sur)|tout sur",
)
_ARTICLE = r"(?:(?:the|an?|de[rnms]|die|das|les?|la) |l['’])?"
_ABOUT = regex.compile(rf"(?i)(?:{'|'.join(_OPENINGS)})(?:\s+|['’]){_ARTICLE}(.+?)[\s.?!]*")
_QUESTION = regex.compile(
    rf"(?i)[?？]|\b(?:{INTERROGATIVES})\b|^(?:is|are|were|did|does|has|war|hat|ist|est|a)\b"
)
_OPERATORS = regex.compile(r"\b(?:OR|NOT|AND|NEAR)\b|\w\*|^[\"“„«].*[\"”“»]$")
_EVERY = regex.compile(
    r"(?i)(?:(?:list|name|show me|find) (?:all|every|the)|all|every"
    r"|alle|jede[nrs]?|tou(?:te)?s les|liste des)"
    r"(?: (?:of )?the| die)? (.+?)"
    r"(?: (?:in|from|dans|de) (?:this|these|diese[mnr]|ce|ces|cette) \w+)?[\s.!]*"
)
_WHICH_PLURAL = regex.compile(r"(?i)(?:which|what) (?:(?!(?:is|was|has|does|did) )\w+ ){0,4}\w{3,}[^su\W]s ")
_SEVERAL = regex.compile(
    r"^(?:(?:which|what) (?!is|was|has|does)\w+[^su ]s (?:were|are|have|did|\w+ed)"
    r"|(?:who|what|which) (?:were|are)|(?:list|name) (?:all|the)|quel(?:le)?s|qui etaient"
    r"|welche \w+ (?:waren|wurden|sind|haben|\w+ten)|wer (?:waren|alles))\b"
)


def subject_of(typed: str) -> str | None:
    """Give the subject of "tell me about X", of a few bare words, or of a query. A real question has none."""
    if about := _ABOUT.fullmatch(typed):
        return about[1]
    bare = not _QUESTION.search(typed) and len(fold(typed).split()) <= _BARE_WORDS
    return typed if bare or is_query(typed) else None


def is_query(typed: str) -> bool:
    """Say whether it uses the operators of `find`."""
    return bool(_OPERATORS.search(typed)) and "?" not in typed


def kind_wanted(typed: str) -> str | None:
    """Give the "deaths" of "all deaths in this issue", or None if it does not ask for all of a kind."""
    every = None if _ABOUT.fullmatch(typed) else _EVERY.fullmatch(typed)
    return every[1] if every else None


def is_for_gathering(typed: str) -> bool:
    """Say whether it asks for a list, or for all there is on something. `ask` then leads to `gather`."""
    wants_all = kind_wanted(typed) or _ABOUT.fullmatch(typed) or _WHICH_PLURAL.match(typed)
    return bool(wants_all) or has_several_answers(typed)


def has_several_answers(question: str) -> bool:
    """Say whether a question asks for several people or things, as "Who were the guests?" does."""
    return bool(_SEVERAL.search(fold(question)))
