"""Reads the articles around the evidence, finds the spans that may answer, and looks again at the best."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import expit, softmax

from reticent.core.documents import Passage, Span
from reticent.core.fitted import fitted
from reticent.core.settings import Settings
from reticent.generation import narrowing
from reticent.generation.articles import Article, Window, joined
from reticent.generation.asked import Asked, Matches
from reticent.generation.features import nearest_mention, span_features, words_held
from reticent.generation.quoting import quotes
from reticent.models.reranker import load_reranker
from reticent.models.spans import extract
from reticent.text.agreement import same_answer
from reticent.text.language import detect, may_be_in
from reticent.text.views import readable

# All set on `train` questions.
_READ_ALONE = 3
"""Passages that are also read by themselves: in a short text the reader is less distracted."""
_READ_WHOLE = 2
"""Articles. Of the others, only the windows that hold a passage are read."""
_SCORED = 3
"""In a quick reading: the first passages, whose relevance search has mostly computed already."""
_HELD, _RIVAL = 5, -1.5
"""It reads another article that is no further behind the first, in relevance and in words held."""
_FOUND = 0.0
"""The answerable logit below which it reads the first article beyond its passages."""
_FINALISTS, _LEAST_CHANCE, _LEAST_IF_QUICK = 3, 0.06, 0.15
_ANOTHERS = 2
"""Against a span that ends the item before the name's. The labelled questions have too few to fit it."""
_FEW_WORDS, _SURE = 12, 0.62
_LEAD_WORDS, _CLOSE_WORDS = 45, 30


class _View(NamedTuple):
    """One reading of one window."""

    window: Window
    answerable: float
    pairs: np.ndarray


_Read = tuple[list[float], dict[str, list[_View]]]


@dataclass(frozen=True)
class AnswerSpan:
    matches: Matches
    words: range
    core: range
    features: Mapping[str, float]

    @property
    def article(self) -> Article:
        return self.matches.article

    @cached_property
    def answer(self) -> Span:
        return narrowing.printed(self.article, self.words)

    @cached_property
    def quotes(self) -> list[Span]:
        mention = nearest_mention(self.matches, self.core)
        name = None if mention is None else Span(*map(int, self.article.places[mention]))
        return quotes(self.article.passage.text, self.answer, name)

    def having(self, **features: float) -> "AnswerSpan":
        return replace(self, features={**self.features, **{name: float(x) for name, x in features.items()}})


class Spans:
    """One question's reading of its evidence. `thorough` overrides a quick one in the settings."""

    def __init__(
        self, question: str, evidence: Sequence[Passage], settings: Settings, *, thorough: bool = False
    ) -> None:
        self._question, self._settings = question, settings
        self._thorough = thorough or settings.reading.thorough
        asked = Asked(question, {passage.language for passage in evidence}, settings)
        articles = (Article(place, passage, evidence) for place, passage in enumerate(joined(evidence)))
        self.matches = {article.place: Matches(asked, article) for article in articles if article.words}
        read = self._read_all if self._thorough else self._read_promising
        self.relevance, self._views = read(list(self.matches.values()), evidence)
        """`relevance` is that of each passage. One that was not scored counts as the least of the others."""

    def _read_all(self, every: list[Matches], evidence: Sequence[Passage]) -> _Read:
        relevance = self._relevance([readable(passage.text) for passage in evidence])
        passages = _passages(every, range(len(evidence)))
        led = [
            one._replace(lead=_lead(self.matches[one.article.place], one.words))
            for one in passages[:_READ_ALONE]
        ]
        windows = [
            window
            for one in every
            for window in _windows(one)
            if one.article.place < _READ_WHOLE
            or any(hit[len(hit) // 2] in window.words for hit in one.article.hits.values() if hit)
        ]
        return relevance, {
            "article": self._viewed(windows, "reading"),
            "passage": self._viewed(led, "reading"),
            "pointed": self._viewed(passages, "relevance"),
        }

    def _read_promising(self, every: list[Matches], evidence: Sequence[Passage]) -> _Read:
        ahead = {one.article: words_held(one) - words_held(every[0]) for one in every}
        ranks = {*range(min(_SCORED, len(evidence)))}
        ranks |= {min(article.hits) for article, more in ahead.items() if more >= 0}
        texts = [readable(evidence[rank].text) for rank in ranks]
        scores = dict(zip(ranks, self._relevance(texts), strict=True))

        def promise(article: Article) -> float:
            return max(scores.get(rank, -np.inf) for rank in article.hits) + _HELD * ahead[article]

        read = [one for one in every if promise(one.article) >= promise(every[0].article) + _RIVAL]
        views = self._viewed([window for one in read for window in _windows(one, ranks)], "reading")
        if views and max(view.answerable for view in views) < _FOUND:
            seen = [view.window for view in views]
            views += self._viewed([window for window in _windows(read[0]) if window not in seen], "reading")
        relevance = [scores.get(rank, min(scores.values())) for rank in range(len(evidence))]
        return relevance, {"article": views, "pointed": self._viewed(_passages(read, ranks), "relevance")}

    def _relevance(self, texts: list[str]) -> list[float]:
        return load_reranker(self._settings.models).score(self._question, texts)

    def candidates(self) -> list[AnswerSpan]:
        proposed = {
            (view.window.article, words, core): None
            for views in self._views.values()
            for view in views
            for words, core in narrowing.narrow(view.window, view.pairs)
        }
        return [self.span(*one) for one in proposed]

    def skimmed(self) -> list[AnswerSpan]:
        """Best first, each with its chance of being the one. Of spans that overlap, the best stands."""
        spans, profile = self.candidates(), fitted(self._settings, "choice")
        kept: list[tuple[float, AnswerSpan]] = []
        for score, span in sorted(
            (
                (profile.weighted("choice", s.features) - _ANOTHERS * s.features.get("before_item", 0), s)
                for s in spans
            ),
            key=lambda x: -x[0],
        ):
            if not any(
                span.article is other.article and set(span.words) & set(other.words) for _, other in kept
            ):
                kept.append((score, span))
        chances = softmax([score for score, _ in kept]) if kept else []
        ranked = [(span, chance) for (_, span), chance in zip(kept, chances, strict=True)]
        # A reprint is no rival: what speaks for the same answer elsewhere speaks for this one.
        return [
            span.having(
                chance=chance + sum(more for other, more in ranked[:_FINALISTS] if _repeats(other, span))
            )
            for span, chance in ranked
        ]

    def finalists(self) -> list[AnswerSpan]:
        best, least = self.skimmed()[:_FINALISTS], _LEAST_CHANCE if self._thorough else _LEAST_IF_QUICK
        return list(map(self.study, best[:1] + [s for s in best[1:] if s.features["chance"] >= least]))

    def span(self, article: Article, words: range, core: range) -> AnswerSpan:
        """With what each way of reading says of those words."""
        ranks = [rank for rank, hit in article.hits.items() if core.start in hit]
        relevance = max(self.relevance[rank] for rank in article.hits)
        features = {
            "rank": np.log1p(min(article.hits)),
            "hits": np.log(len(article.hits)),
            "relevance": relevance,
            "relevance_behind": max(self.relevance) - relevance,
            "hit": 1 / (1 + min(ranks)) if ranks else 0,
            "hit_behind": relevance - max(self.relevance[rank] for rank in ranks) if ranks else 0,
            "outside_hits": not ranks,
        }
        for name, views in self._views.items():
            features |= _support(
                name, [view for view in views if view.window.article is article], words, core
            )
        matches = self.matches[article.place]
        return AnswerSpan(matches, words, core, span_features(matches, words, core)).having(**features)

    def study(self, span: AnswerSpan) -> AnswerSpan:
        """Second opinions: on its quotes alone, on its own sentences alone, and a span model's."""
        article, settings = span.article, self._settings
        last = min(span.words.stop + _CLOSE_WORDS // 2, len(article.words))
        words = range(max(span.words.start - _CLOSE_WORDS, 0), last)
        close = Window(article, words, _lead(span.matches, words))
        opinions = {"close": self._viewed([close], "reading")}
        if model := _span_model(self._question, article.passage, settings):
            opinions["span_model"] = self._viewed([close], "spans", model)
        first = *self._views["article"], *self._views.get("passage", ())
        span = self._tightened(span, [*first, *chain(*opinions.values())])
        for name, views in opinions.items():
            span = span.having(**_support(name, views, span.words, span.core))
        if not self._thorough:
            return span
        quoted = " ".join(readable(article.passage.text[slice(*quote)]) for quote in sorted(span.quotes))
        return span.having(quote_relevance=self._relevance([quoted])[0])

    def _tightened(self, span: AnswerSpan, views: Sequence[_View]) -> AnswerSpan:
        """Cut down to a few words, if the readings together are sure of them."""
        own, size = Window(span.article, span.words), len(span.words)
        blocks = [
            pairs[first : first + size, first : first + size]
            for window, _, pairs in views
            if window.article is span.article
            and span.words[0] in window.words
            and span.words[-1] in window.words
            for first in [span.words.start - window.words.start]
        ]
        pairs = np.mean(blocks, axis=0) + 1e-12 * np.eye(size)
        words, core = next(narrowing.narrow(own, pairs, narrowing.TIGHT))
        if len(words) > _FEW_WORDS or narrowing.chance_of(own, pairs, words)[0] < _SURE:
            return span
        words = narrowing.completed(span.article, words, span.matches.where.max(axis=0, initial=0))
        chance = {name: span.features[name] for name in span.features.keys() & {"chance"}}
        return self.span(span.article, words, core).having(tightened=1, **chance)

    def _viewed(
        self,
        windows: Sequence[Window],
        kind: Literal["reading", "spans", "relevance"],
        model: str | None = None,
    ) -> list[_View]:
        texts, settings = [window.text for window in windows], self._settings
        read = extract(
            self._question, texts, kind, model or settings.reading.encoder, settings.models.runtime
        )
        views = []
        for window, (answerable, tokens) in zip(windows, read, strict=True):
            chances = window.by_word(tokens)
            pairs = np.diag(chances[0] + 1e-9) if kind == "relevance" else narrowing.joint(window, chances)
            views.append(_View(window, answerable, pairs))
        return views


def _repeats(other: AnswerSpan, span: AnswerSpan) -> bool:
    elsewhere = other.article.passage.document != span.article.passage.document
    return elsewhere and same_answer(other.article.text(other.core), span.article.text(span.core))


def _passages(read: Sequence[Matches], ranks: Collection[int]) -> list[Window]:
    """Those articles' passages of those ranks, best first."""
    hits = {rank: Window(one.article, words) for one in read for rank, words in one.article.hits.items()}
    return [hits[rank] for rank in sorted(hits) if rank in ranks and hits[rank].words]


def _windows(matches: Matches, ranks: Collection[int] | None = None) -> Iterator[Window]:
    """All of an article, or for each passage of those ranks the window in which it stands most central."""
    article = matches.article
    tiles = list(article.tiles())
    hits = [hit for rank, hit in article.hits.items() if hit and rank in (ranks or ())]
    central = (
        min(tiles, key=lambda tile: abs(tile.start + tile.stop - hit.start - hit.stop)) for hit in hits
    )
    for words in dict.fromkeys(central) or tiles:
        yield Window(article, words, _lead(matches, words))


def _lead(matches: Matches, words: range) -> range:
    """The earlier stretch that has most of the question's words that these lack, names above all."""
    asked, where = matches.asked, matches.where
    lacking = asked.weights * (1 + 2 * asked.named) * (1 - where[:, words].max(axis=1))
    size = min(_LEAD_WORDS, words.start)
    if not size or not len(lacking):
        return range(0)
    runs = np.lib.stride_tricks.sliding_window_view(where[:, : words.start], size, axis=1)
    gains = lacking @ runs.max(axis=2)
    if gains.max() < 1.5:
        return range(0)
    # The last of the best, moved back a little so that its first match is not its first word.
    start = len(gains) - 1 - gains[::-1].argmax()
    return range(max(start - 8, 0), start + size)


def _support(name: str, views: Sequence[_View], words: range, core: range) -> dict[str, float]:
    """What the view that speaks most for those words says of them."""
    said = []
    for window, answerable, pairs in views:
        if core.start in window.words:
            sentence = window.article.sentence
            own = range(*np.searchsorted(sentence, [sentence[words[0]], sentence[words[-1]] + 1]))
            within, touching = narrowing.chance_of(window, pairs, words)
            said.append(
                (
                    expit(answerable) * within,
                    answerable,
                    within,
                    touching,
                    narrowing.chance_of(window, pairs, own)[0],
                )
            )
    if not said:
        return {}
    support, answerable, within, touching, in_sentence = max(said)
    features = {"read": 1, "support": support, "answerable": np.clip(answerable, -8, 8), "touched": touching}
    features |= {"mass": np.log1p(within / 0.02), "sentence": np.log1p(in_sentence / 0.02)}
    return {f"{name}_{feature}": value for feature, value in features.items()}


def _span_model(question: str, passage: Passage, settings: Settings) -> str | None:
    """The passage's, if it also serves the question's language, or else the one for any."""
    if not (models := settings.reading.span_models):
        return None
    model = models.get(passage.language or detect(passage.text) or "")
    served = (language for language, other in models.items() if other == model)
    return model if any(may_be_in(question, language) for language in served) else models.get("any")
