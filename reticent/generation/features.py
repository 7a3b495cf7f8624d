"""Whether an article bears out the question's words, and holds a sound answer about the one who is meant."""

import numpy as np
import regex

from reticent.core.dates import date_range
from reticent.core.documents import Passage
from reticent.generation.articles import Article
from reticent.generation.asked import Matches
from reticent.text.quality import is_garbled, word_chances
from reticent.text.views import WORD

_REACH = 20
"""Words from the answer at which a match counts for a third."""
_HEAD, _ITEM = 6, 250
"""Words."""
_SLACK = 1.5
_NEW_ITEM = regex.compile(r"[.!?]\s?[—–]|\.\s?-\s?\p{Lu}|\n\s*\n")


def span_features(matches: Matches, answer: range, core: range) -> dict[str, float]:
    asked, article, where = matches.asked, matches.article, matches.where
    places = np.arange(len(article.words))
    away = np.maximum(np.maximum(core.start - places, places - core[-1]), 0)
    near = (where * np.exp(-away / _REACH)).max(axis=1)
    plain, said = asked.weights * (1 - asked.named), [article.words[at] for at in core]
    has_digits = any(letter.isdigit() for word in said for letter in word)
    features = {
        "words_held": words_held(matches),
        "nothing_held": np.exp(-(matches.held @ asked.weights) / 2),
        "relation_held": matches.held @ plain / (plain.sum() + _SLACK),
        "words_near": near @ asked.weights / (asked.weights.sum() + _SLACK),
        "relation_near": near @ plain / (plain.sum() + _SLACK),
        "name_missing": matches.missing.max(initial=0),
        "names_missing": np.log1p(matches.missing @ asked.weights / 2),
        "repeats_question": (where[:, core] * (asked.weights > 0.5)[:, None]).max(axis=0, initial=0).mean(),
        "garbled": np.mean(list(map(is_garbled, said))),
        "number_garbled": any(is_garbled(word) and any(map(str.isdigit, word)) for word in said),
        "soundness": soundness(article, core),
        "soundness_around": soundness(
            article, range(max(core.start - 15, 0), min(core.stop + 15, len(places)))
        ),
        "length": np.log1p(len(article.text(answer)) / 20),
        "number_missing": asked.kind == "quantity" and not has_digits,
        "year_agrees": any(_is_about(article.passage, year) for year in asked.years),
    }
    return {name: float(value) for name, value in (features | _own_item(matches, core)).items()}


def words_held(matches: Matches) -> float:
    weights = matches.asked.weights
    return float(matches.held @ weights / (weights.sum() + _SLACK))


def soundness(article: Article, words: range) -> float:
    """The mean chance that they were read rightly. A blot, which has no letters, counts as misread."""
    language, tokens = article.passage.language, (article.words[at] for at in words)
    chances = [
        chance for word in tokens for chance in word_chances(word, language) or [0.0] * is_garbled(word)
    ]
    return float(np.mean(chances or 0))


def nearest_mention(matches: Matches, words: range) -> int | None:
    """What is said of someone mostly follows their name."""
    if not len(mentions := matches.mentions):
        return None
    away = np.where(mentions < words.start, words.start - mentions, 3 * np.maximum(mentions - words[-1], 0))
    return int(mentions[away.argmin()])


def _own_item(matches: Matches, core: range) -> dict[str, float]:
    """In a column of several people, a fact belongs to the last one named."""
    if (mention := nearest_mention(matches, core)) is None:
        return {}
    article, asked = matches.article, matches.asked
    between = range(min(mention + 1, core.stop), max(mention, core.start))
    others = {
        name
        for at in between
        for name in WORD.findall(article.words[at])
        if name[0].isupper() and asked.rarity(name) > 1.5 and matches.where[:, at].max() < 0.5
    }
    breaks = len(_NEW_ITEM.findall(article.passage.text[slice(*_extent(article, between))])) if between else 0
    return {
        "name_far": np.log1p(len(between) / 10),
        "name_later": mention > core[-1] and article.sentence[mention] != article.sentence[core[-1]],
        "before_item": _opens_item(article, mention, core, matches.mentions),
        "others_between": np.log1p(len(others)),
        "items_between": np.log1p(breaks),
    }


def _opens_item(article: Article, mention: int, core: range, mentions: np.ndarray) -> bool:
    """Whether the name first comes up at the head of a later sentence, so that the answer is another's."""
    sentence = article.sentence
    at_head = mention - np.searchsorted(sentence, sentence[mention]) < _HEAD
    unnamed = not ((core.start - _ITEM < mentions) & (mentions < core.stop)).any()
    return bool(sentence[mention] > sentence[core[-1]] and at_head and unnamed)


def _extent(article: Article, words: range) -> tuple[int, int]:
    return article.places[words[0], 0], article.places[words[-1], 1]


def _is_about(passage: Passage, year: int) -> bool:
    first, last = (day // 10000 for day in date_range(passage.date)) if passage.date else (0, 0)
    return str(year) in passage.text or first - 1 <= year <= last + 1
