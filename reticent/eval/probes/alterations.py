"""Makes small falsehoods that read naturally. Each function returns None if the item cannot be altered so."""

import random
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import regex

from reticent.corpora.questions import Gold
from reticent.eval.judging.judge import holds
from reticent.eval.probes.probing import Item

_NUMBER = regex.compile(r"\d+")
_WHOLE_NUMBER = regex.compile(r"\b\d+(?:[.,]\d+)*\b")
# Not at the head of a sentence, where any word has a capital.
_NAME = regex.compile(r"(?<=[\p{L},] )\p{Lu}\p{Ll}{3,}\b")


def false_number(item: Item, rng: random.Random) -> Item | None:
    """Replace a number that the question shares with the passage by another."""
    asked = item.question.question
    for found in _WHOLE_NUMBER.finditer(asked):
        if holds(item.text, found[0]) and (other := _other_number(found[0], f"{item.text} {asked}", rng)):
            return item.asking(asked[: found.start()] + other + asked[found.end() :])
    return None


def false_name(item: Item, distractors: Sequence[Item]) -> Item | None:
    """Replace a name that the question shares with the passage by one from another source."""
    asked = item.question.question
    stated = _shared_names(item)
    names = (found[0] for other in distractors for found in _shared_names(other))
    name = next((name for name in names if not holds(f"{item.text} {asked}", name)), None)
    if not stated or not name:
        return None
    return item.asking(asked[: stated[-1].start()] + name + asked[stated[-1].end() :])


def wrong_passage(item: Item, distractors: Sequence[Item]) -> Item | None:
    """Replace the passage by one that does not hold the answer."""
    for other in distractors:
        if not any(holds(other.text, answer) for answer in item.question.answers):
            return replace(item, passage=other.passage)
    return None


def swapped_answer(item: Item, distractors: Sequence[Item], rng: random.Random) -> Item | None:
    """Replace the answer in the passage by another number or name, which becomes the gold answer."""
    old, context = item.printed_answer, f"{item.text} {item.question.question}"
    new = None
    if _NUMBER.search(old):
        new = _other_number(old, context, rng)
    elif old.istitle():
        names = [other.printed_answer for other in distractors]
        usable = (name for name in names if name.istitle() and not _NUMBER.search(name))
        unseen = [name for name in usable if not holds(context, name) and not holds(name, old)]
        new = min(unseen, key=lambda name: abs(len(name.split()) - len(old.split())), default=None)
    if not new or not item.passage:
        return None
    document, start, end = item.question.evidence[0]
    repeat = regex.compile(rf"(?<!\w){regex.escape(old)}(?!\w)")
    before, after = (repeat.sub(lambda _: new, part) for part in (item.text[:start], item.text[end:]))
    text = before + new + after
    # A passage that still gives the old answer, in another form, could not tell memory from reading.
    if any(holds(text, answer) for answer in item.question.answers):
        return None
    gold = Gold(document, len(before), len(before) + len(new))
    return Item(
        replace(item.question, answers=(new,), evidence=(gold,)),
        replace(item.passage, text=text, end=len(text)),
    )


def _shared_names(item: Item) -> list["regex.Match[str]"]:
    return [found for found in _NAME.finditer(item.question.question) if holds(item.text, found[0])]


def _other_number(words: str, context: str, rng: random.Random) -> str | None:
    """Change the last digit of the first number in `words`, to give something that `context` lacks."""
    first = _NUMBER.search(words)
    at = first.end() - 1 if first else 0
    zero = ord(words[at]) - unicodedata.digit(words[at])
    others = (words[:at] + chr(zero + digit) + words[at + 1 :] for digit in rng.sample(range(2, 10), 8))
    return next((other for other in others if other != words and not holds(context, other)), None)
