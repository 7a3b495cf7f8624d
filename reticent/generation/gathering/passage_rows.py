"""The default reader's rows: passages that name the subject, or that may hold items of the list."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from scipy.special import expit

from reticent.generation import narrowing
from reticent.generation.candidates import Candidate, Quote
from reticent.generation.gate import Grounded, ground
from reticent.generation.matching import Matches, QuestionTerms
from reticent.generation.story_text import StoryText
from reticent.generation.windows import Window, lead
from reticent.models.span_model import extract, name_probabilities
from reticent.query.question import parse_question
from reticent.records.citations import Citation, Marked
from reticent.records.documents import Passage, Span
from reticent.records.gathering import Item, Lead, ReadingPlan
from reticent.settings import Settings

WEIGHTS = {
    "constant": -7.27,
    "best_hit": 1.04,  # The score of the request's best hit, up to that of a sure one.
    "behind": -0.94,  # How far the piece's score falls short of that hit's.
    "answerable": 0.21,  # The extractive model's logit that the piece answers.
    "terms": 1.25,  # The share of the request's words that the lead has.
    "name": 1.56,  # How well it has the whole of one of the request's names.
}
"""The logit that a piece holds an item, as `python -m benchmarks.gathering --only fit` prints it."""
# Set on the `train` lists.
_SURE_HIT = 5
_LEAST, _LEAST_WITHOUT_NAME = 0.03, 0.15
"""The least confidence of a row, and of one whose lead lacks a name of the request and has no other."""
_NO_ANSWER = -2
"""Where a request has no name to look for, a piece needs this logit from the extractive model."""
_BEST_WITHOUT_NAME = 2
"""A request without a name, such as "all deaths", scores low in search even where a column says "died".

So its best hit is given at least this score. It was chosen by eye, as nearly all lists have a name.
"""
_FEWEST_WORDS = 3
"""A scrap such as "11 1" lies near any request in meaning, and holds nothing."""
_MISFOUND = 0.2
"""The share of a name's matches that are about someone else, by the precision of `find`."""


class PassageRows:
    """Reads leads with the extractive model. No row has an answer: its marks say where to look."""

    def __init__(self, plan: ReadingPlan, settings: Settings) -> None:
        self._plan, self._question = plan, parse_question(plan.topic)
        self._best = max((hit.score for one in plan.leads for hit in one.pieces), default=0)
        self._model = settings.reading.encoder, settings.models.runtime

    @cached_property
    def _terms(self) -> QuestionTerms:
        languages = {one.text.language for one in self._plan.leads}
        return QuestionTerms(self._question, languages, name_probabilities(self._question.text, *self._model))

    def read(self, leads: Sequence[Lead]) -> Iterator[Item | None]:
        """Give the rows of some leads, and None for each that the gate rejects."""
        for one in leads:
            if one.mentions:
                yield from _mentioning(one)
                continue
            for piece, marked, signals, least in self.observe(one):
                confidence = float(expit(sum(WEIGHTS[name] * value for name, value in signals.items())))
                if confidence >= least and (self._terms.names or signals["answerable"] >= _NO_ANSWER):
                    yield _row(piece, [marked], confidence)

    def observe(self, one: Lead) -> Iterator[tuple[Passage, Span, dict[str, float], float]]:
        """Give each piece of a lead, its likeliest words, its signals, and the confidence that it needs."""
        story, start = StoryText(0, one.text), one.text.start
        if not story.quotable or len(one.text.text.split()) < _FEWEST_WORDS:
            return
        matches = Matches(self._terms, story)
        names = [matches.found[rows] for rows in self._terms.names.values()]
        whole, partly = (max((float(pick(name)) for name in names), default=1) for pick in (min, max))
        least = _LEAST_WITHOUT_NAME if (whole if matches.missing_names else partly) < 0.5 else _LEAST
        windows = {
            hit: Window(matches, words, lead(matches, words))
            for hit in one.pieces
            if (words := story.touching(Span(hit.passage.start - start, hit.passage.end - start)))
        }
        best = self._best if names else max(self._best, _BEST_WITHOUT_NAME)
        texts = [window.text for window in windows.values()]
        outputs = extract(self._question.text, texts, "reading", *self._model)
        for (hit, window), (answerable, tokens) in zip(windows.items(), outputs, strict=True):
            words, _ = next(narrowing.narrow(window, narrowing.joint(window, window.by_word(tokens))))
            first, last = narrowing.printed(story, words)
            signals = {
                "constant": 1,
                "best_hit": min(best, _SURE_HIT),
                "behind": min(self._best - hit.score, 20),
                "answerable": answerable,
                # Without names, a list is a matter of meaning: a column of deaths need not say "death".
                "terms": matches.share_found if names else 0.5,
                "name": whole,
            }
            yield hit.passage, Span(start + first, start + last), signals, least


def _mentioning(one: Lead) -> Iterator[Item | None]:
    for hit in one.pieces:
        if inside := [span for span in one.mentions if hit.passage.start <= span.start < hit.passage.end]:
            yield _row(hit.passage, inside, 1 - _MISFOUND ** min(len(inside), 3))


def _row(piece: Passage, spans: Sequence[Span], confidence: float) -> Item | None:
    """Make a row of a piece, if some of the words at those places in its document pass the gate."""
    marked = []
    for span in spans:
        at = max(span.start - piece.start, 0)
        words = piece.text[at : span.end - piece.start]
        if isinstance(found := ground(Candidate(words, (Quote(words, 0, at),), 0), [piece]), Grounded):
            marked.append(Marked(found.start, found.end))
    return Item(None, confidence, (Citation.of(piece),), tuple(marked), piece.story) if marked else None
