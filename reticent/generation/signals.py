"""The signals that are observed about a candidate. Its odds come from their weighted sum."""

import numpy as np
import regex

from reticent.generation.answer_spans import AnswerSpan, SpanFinder
from reticent.generation.matching import Matches
from reticent.generation.quotes import in_order
from reticent.generation.story_text import StoryText
from reticent.text.quality import is_garbled, word_probabilities
from reticent.text.views import WORD

SIGNS = {
    # What the models say.
    "answerable": 1,  # The mean of the readers' logits that the window answers.
    "pointed_at": 1,  # The logarithm of their mean probability that the answer is in these words.
    "second_answerable": 1,  # The second reader's own logit, where there is one.
    "confirmed": 1,  # Its probability that the window answers, and does so in these words.
    "quote_relevance": 1,  # The cross-encoder's logit for the quotes alone.
    # Whether it is the right story.
    "in_hit": 1,  # One over the rank of the passage that holds the words, if search found one.
    "story_behind": -1,  # How much better another story fits the question.
    "nothing_shared": -1,  # Near 1 if the story has none of the question's rarer words.
    "name_lacking": -1,  # The probability that it has no word of some name in the question.
    "name_part_lacking": -1,  # The probability that it lacks one word of a name.
    # Whether it is about the right person.
    "name_comes_later": -1,  # The name first stands in a later sentence.
    "names_between": -1,  # Other names stand between the name and the words.
    # Whether the words can serve as an answer.
    "repeats_question": -1,  # The share of them that the question has too.
    "damage": -1,  # The square of the estimated share of them that OCR misread.
    "blotted": -1,  # A third of them, and two at least, are more likely misread than not.
    "unreadable": -1,  # One of them is a number or name of an impossible shape.
}
"""Every signal, and whether it may count for a candidate (1) or against it (-1). Fitting keeps to that."""

DAMAGE = "damage", "blotted", "unreadable"
"""The signals of OCR damage. They lower a confidence, but are no ground for saying that a fact is absent."""

_LOGIT = 6
"""Logits are clipped to this, since a model's greater certainty says nothing more."""
# OCR reads a pound sign as X or L, and a unit may follow a number without a space.
_LETTER_IN_NUMBER = regex.compile(r"(?!^[XL])\p{L}\d|\d[\p{Lu}o]")
_DEBRIS = regex.compile(r"^\p{Lu}(?:\w+[\p{S}*#%]){2}\w")


def span_signals(finder: SpanFinder) -> list[tuple[AnswerSpan, dict[str, float]]]:
    """Give the default reader's candidates, each with its signals. One that is absent counts as zero."""
    spans, observed = finder.best(), []
    quoted = [in_order(span.citations) for span in spans]
    for span, relevance in zip(spans, finder.relevance(quoted), strict=True):
        predictions = [one for one in (span.first, span.second) if one]
        ranks = [rank for rank, hit in span.story.hits.items() if span.core.start in hit]
        signals = {
            "answerable": np.clip(np.mean([one.answerable for one in predictions]), -_LOGIT, _LOGIT),
            "pointed_at": np.log(0.02 + np.mean([one.overlap(span.words) for one in predictions])),
            "second_answerable": np.clip(span.second.answerable, -_LOGIT, _LOGIT) if span.second else 0,
            "confirmed": span.second.support(span.words) if span.second else 0,
            "quote_relevance": relevance,
            "in_hit": 1 / (1 + min(ranks)) if ranks else 0,
            "story_behind": finder.fit(finder.closest) - finder.fit(span.matches),
        }
        observed.append((span, signals | text_signals(span.matches, span.words)))
    return observed


def text_signals(matches: Matches, words: range) -> dict[str, float]:
    """Give the signals that need no model."""
    weights, story = matches.terms.weights, matches.story
    misread = [1 - _word_accuracy(story.words[at], story.passage.language) for at in words]
    signals = {
        "nothing_shared": np.exp(-(matches.found @ weights) / 2),
        "name_lacking": max(
            (matches.missing[rows].min() for rows in matches.terms.names.values()), default=0
        ),
        "name_part_lacking": matches.missing.max(initial=0),
        "repeats_question": matches.similarity[weights > 0.5][:, words].max(axis=0, initial=0).mean(),
        "damage": np.mean(misread) ** 2,
        "blotted": sum(probability > 0.55 for probability in misread) >= max(len(words) / 3, 2),
        "unreadable": is_unreadable(story, words),
    }
    return {name: float(value) for name, value in (signals | _subject_signals(matches, words)).items()}


def _subject_signals(matches: Matches, words: range) -> dict[str, float]:
    """Give the signs that the words are about someone else. A fact mostly belongs to the last one named."""
    if (mention := matches.nearest_mention(words)) is None:
        return {}
    story = matches.story
    between = range(min(mention + 1, words.stop), max(mention, words.start))
    others = {
        name
        for at in between
        for name in WORD.findall(story.words[at])
        if name[0].isupper() and matches.terms.rarity(name) > 1.5 and matches.similarity[:, at].max() < 0.5
    }
    return {
        "name_comes_later": story.sentence[matches.mentions.min()] > story.sentence[words[-1]],
        "names_between": np.log1p(len(others)),
    }


def _word_accuracy(word: str, language: str | None) -> float:
    """Estimate the probability that what stands between two spaces was read rightly."""
    return min(word_probabilities(word, language), default=float(not is_garbled(word)))


def is_unreadable(story: StoryText, words: range) -> bool:
    """Say whether a number among those words is garbled, as "184Ü" is, or a name is strewn with debris."""
    said = (story.words[at] for at in words)
    return any(is_garbled(word) and (_is_broken_number(word) or _DEBRIS.search(word)) for word in said)


def _is_broken_number(word: str) -> bool:
    mostly_digits = 2 * sum(map(str.isdigit, word)) >= sum(map(str.isalpha, word))
    return mostly_digits and bool(_LETTER_IN_NUMBER.search(word))
