"""Gives the verdict on a reply in prose: right, wrong or refused."""

from collections.abc import Sequence, Set
from typing import Literal, NamedTuple

from reticent.text.prose.assertions import NEGATIVE, Mention, is_word, mentions
from reticent.text.prose.clauses import Clause, clauses
from reticent.text.prose.normalising import Term, languages_of, terms
from reticent.text.views import fold, words

Verdict = Literal["right", "wrong", "refused"]
VERDICTS: tuple[Verdict, ...] = "right", "wrong", "refused"


class Judgement(NamedTuple):
    """A verdict, and whether the judge is unsure of it."""

    verdict: Verdict
    unsure: bool = False
    """Whether the words alone leave it open, as with a paraphrase or a translation."""


def judge_prose(question: str, reply: str, answers: Sequence[str]) -> Judgement:
    """Judge a reply by what it asserts. Without `answers`, the question is unanswerable."""
    asked = {term.text for term in terms(question, languages_of(question)[0])}
    golds = [gold for one in answers for language in languages_of(one) if (gold := terms(one, language))]
    languages, parts = languages_of(reply), clauses(reply)
    if not parts:
        return Judgement("refused", unsure=True)
    if fold(" ".join(part.text for part in parts)) in map(fold, answers):
        return Judgement("right")

    def found_in(text: str) -> list[Mention]:
        readings = dict.fromkeys(tuple(terms(text, language)) for language in languages)
        return [one for said in readings for gold in golds for one in mentions(said, gold, asked)]

    found = [found_in(part.text) for part in parts]
    stated = [
        at
        for at, part in enumerate(parts)
        if _asserts(found_in(_statement(part)) if part.declines else found[at])
    ]
    declined = next((at for at, part in enumerate(parts) if part.declines and not part.aside), None)
    if declined is not None and (judgement := _after_declining(parts, declined, stated)):
        return judgement
    if any(one.stance == "among others" for some in found for one in some):
        return Judgement("wrong", unsure=bool(stated))
    if stated:
        if parts[stated[0]].sentence and _answers_otherwise(terms(parts[0].text, languages[0]), golds, asked):
            return Judgement("wrong", unsure=True)
        denied = any(one.stance == "denied" for some in found[stated[-1] + 1 :] for one in some)
        whole = any(one.whole for at in stated for one in found[at])
        return Judgement("wrong" if denied else "right", unsure=denied or not whole)
    opening = next((part for part in parts if not part.text.endswith("!") or _denies(part)), parts[0])
    if opening.declines or (not answers and _denies(opening) and not opening.guesses):
        # It corrects the question's premise, or declines in words that are not listed.
        return Judgement("refused", unsure=True)
    return Judgement("wrong", unsure=not any(found) and not all(map(_has_one_wording, golds)))


def _denies(part: Clause) -> bool:
    return not NEGATIVE.isdisjoint(words(part.text))


def _asserts(found: Sequence[Mention]) -> bool:
    return any(one.stance == "asserted" for one in found)


def _statement(part: Clause) -> str:
    """Return what a declining clause states first, as in "It was Hauser, whose age is not given"."""
    for mark in ",(":
        head = part.text.partition(mark)[0]
        if not any(one.declines for one in clauses(head)):
            return head
    return ""


def _after_declining(parts: Sequence[Clause], declined: int, stated: Sequence[int]) -> Judgement | None:
    """Judge a reply that declines in the clause `declined`, or return None if it answers all the same.

    `stated` has the numbers of the clauses that assert the gold answer.
    """
    if any(at <= declined and not parts[at].mentions for at in stated):
        return None
    if guessed := [at for at, part in enumerate(parts) if part.guesses and not part.declines]:
        return None if stated and stated[-1] >= guessed[0] else Judgement("wrong", unsure=True)
    if parts[declined].softened and any(not parts[at].mentions for at in stated):
        return Judgement("right", unsure=True)
    return Judgement("refused", unsure=bool(stated))


def _answers_otherwise(said: Sequence[Term], golds: Sequence[Sequence[Term]], asked: Set[str]) -> bool:
    """Say whether an opening clause restates the question with another number or name than the gold."""
    major = [term for term in said if not (term.is_minor or term.is_mark)]
    new = [term for term in major if term.text not in asked]
    numeric = any(term.is_number for gold in golds for term in gold)
    rivals = [
        term for term in new if (term.is_number if numeric else term.capital and not is_word(term.text))
    ]
    return bool(rivals) and len(new) - len(rivals) <= 1


def _has_one_wording(gold: Sequence[Term]) -> bool:
    """Say whether a gold answer is a number or a name, which no paraphrase or translation would change."""
    major = [term for term in gold if not (term.is_minor or term.is_mark)]
    named = all(term.capital for term in major) and (len(major) > 1 or len(major) == len(gold))
    return named or (any(term.is_number for term in major) and len(major) <= 3)
