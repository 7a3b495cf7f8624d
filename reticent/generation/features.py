"""Whether a passage bears out the question's words, and holds a sound answer of the kind asked for."""

from dataclasses import dataclass

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from reticent.core.documents import Passage
from reticent.generation.kinds import Kind, kind_of
from reticent.generation.word_scores import WordScores
from reticent.text import mentions
from reticent.text.quality import is_garbled
from reticent.text.skeleton import skeleton
from reticent.text.views import words

_REACH = 15
"""Words from the answer at which a match counts for a third."""
_SLACK = 3


@dataclass(frozen=True, slots=True)
class Asked:
    words: list[str]
    weights: np.ndarray
    """By length, which stands in for rarity: reading does not see the index."""
    named: np.ndarray
    years: list[int]
    kind: Kind | None

    @classmethod
    def of(cls, question: str) -> "Asked":
        folded = list(dict.fromkeys(words(question)))
        weights = np.array([min(max(len(word) - 3, 0), 5) + 2.0 * word[0].isdigit() for word in folded])
        named = np.isin(folded, mentions.names(question))
        return cls(folded, weights, named, mentions.years(question), kind_of(question))


def span_features(asked: Asked, passage: Passage, scores: WordScores, shares: np.ndarray) -> dict[str, float]:
    """`shares` sum to one over the words of the answer."""
    matches = _matches(asked, [*scores.words, passage.publication or "", (passage.date or "")[:4]])
    held, in_text = matches.max(axis=1), matches[:, : len(shares)]
    near = (in_text * np.exp(-np.abs(np.arange(len(shares)) - shares.argmax()) / _REACH)).max(axis=1)
    weights, plain = asked.weights, asked.weights * ~asked.named
    repeated = in_text.max(axis=0, initial=0) * [len(word) > 3 for word in scores.words]
    digits = shares @ [any(map(str.isdigit, word)) for word in scores.words]
    capitals = shares @ [word.lstrip('(«"„“')[:1].isupper() for word in scores.words]
    features = {
        "words_held": held @ weights / (weights.sum() + _SLACK),
        "nothing_held": np.exp(-(held @ weights) / 5),
        "words_near": near @ weights / (weights.sum() + _SLACK),
        "relation_near": near @ plain / (plain.sum() + _SLACK),
        "names_missing": np.log1p((1 - held) @ (weights * asked.named) / 5),
        "repeats_question": shares @ repeated,
        "garbled": shares @ [is_garbled(word) for word in scores.words],
        "digits": digits,
        "number_as_asked": (asked.kind in ("quantity", "time")) * min(3 * digits, 1),
        "name_as_asked": (asked.kind in ("name", "place")) * capitals,
        "year_agrees": any(_is_about(passage, year) for year in asked.years),
    }
    if asked.kind:
        features[f"asks_{asked.kind}"] = True
    return {name: float(value) for name, value in features.items()}


def _matches(asked: Asked, printed: list[str]) -> np.ndarray:
    """How well each printed word stands for each word asked, despite noise. Numbers match exactly."""
    parts = [(at, skeleton(part)) for at, word in enumerate(printed) for part in words(word)]
    matches = np.zeros((len(printed), len(asked.words)))
    if parts and asked.words:
        owners, forms = zip(*parts, strict=True)
        alike = process.cdist(
            forms, list(map(skeleton, asked.words)), scorer=Levenshtein.normalized_similarity
        )
        numbers = [word[0].isdigit() for word in asked.words]
        np.maximum.at(
            matches, list(owners), np.where(numbers, alike == 1, np.clip((alike - 0.5) / 0.35, 0, 1))
        )
    return matches.T


def _is_about(passage: Passage, year: int) -> bool:
    return str(year) in passage.text or (passage.date is not None and abs(int(passage.date[:4]) - year) <= 1)
