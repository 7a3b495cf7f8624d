"""Finds a gold answer in a clause, and says whether the clause asserts it."""

from collections.abc import Iterator, Sequence, Set
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein, Prefix

from reticent.text.prose.normalising import LANGUAGES, Term
from reticent.text.quality import frequencies

_ENDINGS = {"", "s", "es", "e", "en", "n", "er", "em", "x"}
_MISREAD = 0.75
"""The similarity from which a word that no dictionary has counts as a misreading of another."""
_SLACK = 3
"""Words that may stand between those of a gold answer."""
_AROUND = 40
"""Words on each side that bear on a mention. The bound keeps a reply that loops from taking long."""
_NOT = {"not", "t", "never", "neither", "nor", "nicht", "weder", "nie", "pas", "non", "ni", "jamais"}
_NO = {"no", "kein", "keine", "keinen", "aucun", "aucune"}
NEGATIVE = _NOT | _NO
_INSTEAD = {"instead", "rather", "statt", "anstatt", "plutot", "lieu", "unlike"}
_AFFIRMING = {"only", "nur", "seulement", "sure", "certain", "sicher", "sur", "doubt", "fewer", "less"}
_VERBS = {"is", "was", "were", "did", "didn", "wasn", "isn", "does", "ist", "war", "es", "n", "est", "a"}
_FALSE = {"wrong", "incorrect", "false", "falsch", "faux"}
_OR = {"or", "oder", "ou", "soit"}
_HEDGES = {"possibly", "perhaps", "maybe", "vielleicht", "peut", "etre"}


class Mention(NamedTuple):
    """A place where a reply gives the gold answer, and the stance that it takes to it."""

    stance: Literal["asserted", "denied", "among others"]
    whole: bool
    """Whether all that matters of the gold answer is there: its numbers, its surname or all its words."""


def mentions(said: Sequence[Term], gold: Sequence[Term], asked: Set[str]) -> Iterator[Mention]:
    """Yield each place where `said` gives the gold answer, or a part that can stand for it.

    `asked` has the terms of the question. Repeating one of them is no answer.
    """
    plain = [term for term in gold if not term.is_mark]
    major = [term for term in plain if not term.is_minor] or plain
    core = [term for term in major if term.text not in asked or term.is_number] or major
    matches = [[term for term in core if same_word(word, term)] for word in said]
    # A negation that the gold answer or the question has too denies nothing.
    negative, done = any(term.text in NEGATIVE for term in gold) or not _NOT.isdisjoint(asked), -1
    for at in (at for at, matched in enumerate(matches) if matched):
        start, end = max(at - _AROUND, 0), min(at + len(gold) + _SLACK, len(said))
        near = {term: place - start for place in reversed(range(at, end)) for term in matches[place]}
        around, first, last = said[start : end + _AROUND], at - start, max(near.values())
        if at > done and (whole := _completeness(around, near, core, major, asked)) is not None:
            done, denied = start + last, not negative and _is_denied(around, first, last)
            rivalled = _has_alternative(around, first, last, gold)
            yield Mention("denied" if denied else "among others" if rivalled else "asserted", whole)


def same_word(said: Term, gold: Term) -> bool:
    """Say whether two words are the same but for an ending, an old spelling or a slight misreading."""
    a, b = said.text, gold.text
    if a == b or not (a.isalpha() and b.isalpha()) or min(len(a), len(b)) < 4:
        return a == b
    stem = Prefix.similarity(a, b)
    # A name keeps its ending: "Haus" is not "Hauser".
    if stem >= 4 and {a[stem:], b[stem:]} <= _ENDINGS and not (gold.capital and len(b) > stem + 1):
        return True
    close = min(len(a), len(b)) > 4 and Levenshtein.normalized_similarity(a, b) >= _MISREAD
    return close and not (is_word(a) and is_word(b))


def is_word(text: str) -> bool:
    """Say whether a word is in the dictionary of English, German or French."""
    return any(text in frequencies(language, "small") for language in LANGUAGES)


def _completeness(
    said: Sequence[Term], found: dict[Term, int], core: list[Term], major: list[Term], asked: Set[str]
) -> bool | None:
    """Return True if the terms `found` are the whole answer, False if an informative part, or else None.

    `major` is the gold answer without function words, and `core` is the part of that which the question
    lacks.
    """
    missing = [term for term in core if term not in found]
    if any(term.is_number or term.text in NEGATIVE for term in missing):
        return None
    if not missing:
        return True
    first, last = min(found.values()), max(found.values())
    if any(term.is_number for term in found):
        units = {term.text for term in said[last + 1 : last + 2] if term.is_unit}
        units |= {term.text for term in said[max(first - 1, 0) : first] if term.text in ("unit:0", "unit:1")}
        if units and any(term.is_unit for term in missing):
            return None
        if len(missing) <= 2:
            return True
    new = [term for term in said if not (term.is_minor or term.is_mark or term.text in asked)]
    if all(any(same_word(word, term) for term in major) for word in new):
        return core[-1] in found
    name = all(term.capital for term in major)
    # Another word in the place of a missing one names something else: "olive oil" is not "colza oil".
    beside = list(said[first : last + 1])
    if core[0] in missing:
        beside += _neighbours(said[:first][::-1], name)
    if core[-1] in missing:
        beside += _neighbours(said[last + 1 :], name)
    rivals = [word for word in beside if word in new and not any(same_word(word, term) for term in major)]
    if any(len(word.text) > 1 and (word.capital or not name) for word in rivals) and len(core) < 4:
        return None
    if name and core[-1] in found:
        return True
    return False if 2 * len(found) >= len(core) else None


def _neighbours(side: Sequence[Term], name: bool) -> list[Term]:
    """Return the next term on one side. In a name, a particle such as "de" may come before it."""
    particle = name and any(
        term.text in ("de", "von", "van", "du")
        or (len(term.text) < 4 and not term.is_minor and not term.is_mark)
        for term in side[:1]
    )
    return list(side[: 1 + particle])


def _is_denied(said: Sequence[Term], first: int, last: int) -> bool:
    """Say whether the terms from `first` to `last` are negated, as in "not X" or "X is wrong"."""
    opening = max((at + 1 for at in range(first) if said[at].is_mark), default=0)
    before = [term.text for term in said[opening:first]]
    for at, word in enumerate(before):
        reach = 8 if word in _NOT else 4 if word in _INSTEAD else 1 if word in _NO else 0
        if len(before) - at <= reach and _AFFIRMING.isdisjoint(before[at:]):
            return True
    after = [term.text for term in said[last + 1 : last + 5]]
    verdict = next((word for word in after if word not in _VERBS), "")
    return bool(after) and after[0] in _VERBS and verdict in _NOT | _FALSE and _AFFIRMING.isdisjoint(after)


def _has_alternative(said: Sequence[Term], first: int, last: int, gold: Sequence[Term]) -> bool:
    """Say whether the mention is one of several: joined to another answer by "or", or in a bare list."""
    numeric = any(term.is_number for term in gold)
    for side in said[:first][::-1], said[last + 1 :]:
        near = [
            term
            for term in side[:6]
            if term.text in _OR | {"/"} or not (term.is_minor or term.is_mark or term.text in _HEDGES)
        ]
        if any(term.is_unit for term in gold) and any(
            term.is_unit and not any(same_word(term, one) for one in gold) for term in near
        ):
            continue  # The same amount in another unit.
        near = [term for term in near if not term.is_unit and not any(same_word(term, one) for one in gold)]
        if len(near) > 1 and near[0].text in _OR and (near[1].is_number or not numeric):
            return True
    items = "".join("," if t.is_mark or t.text in ("and", "und", "et") else "w" for t in said).split(",")
    listed = all(term.is_mark or term.capital or term.is_number for term in said if not term.is_minor)
    short = [item for item in items if item]
    plain = not any(term.is_mark or term.text.startswith("month:") for term in gold)
    return listed and plain and len(short) > 2 and all(len(item) <= len(gold) for item in short)
