"""The default judge: what counts as a hit, as legible and as right. `docs/evaluation.md` defines each.

The judge is never told which arm or system it scores.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

from rapidfuzz.distance import Levenshtein

from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus
from reticent.records.answers import MAX_QUOTED, Finding
from reticent.records.documents import Span
from reticent.text.alignment import align
from reticent.text.language import detect
from reticent.text.negations import denials
from reticent.text.prose.verdicts import judge_prose
from reticent.text.quality import is_common
from reticent.text.views import WORD, fold, holds_words, readable, tokens, words

_HIT = 0.8
_LEGIBLE = 0.7
_DISTINCTIVE = 8
"""An answer from another document needs this many letters, or it may equal the gold one by chance."""


class Placed(Protocol):
    """A passage, a citation, or any other stretch of a document."""

    @property
    def document(self) -> str: ...
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class GoldSpan(NamedTuple):
    """The place of a gold answer in the text that is being judged, and whether it is legible there."""

    document: str
    start: int
    end: int
    legible: bool


class Judge:
    """Judges passages and answers that come from one version of the text.

    `texts` has that version of each document, by id. Gold offsets count in `clean`, and are carried to
    `texts` by alignment. Where a document has no twin, they count in `scans`, the OCR text
    that `texts` corrects, or else in `texts` itself.
    """

    def __init__(
        self,
        texts: Mapping[str, str],
        clean: Mapping[str, str] | None = None,
        scans: Mapping[str, str] | None = None,
    ) -> None:
        self._texts = texts
        self._clean = clean or {}
        self._labelled = {**(scans or {}), **self._clean}
        self._carried = lru_cache(maxsize=None)(self._carry)

    @classmethod
    def of(cls, corpus: Corpus, text: str) -> "Judge":
        """Make the judge of a corpus's `ocr` text, its `clean` text, or the corrected text of that name."""
        ocr, clean = ({id: one.text for id, one in side.items()} for side in (corpus.ocr, corpus.clean))
        if text in corpus.corrected:
            changed = {id: one.text for id, one in corpus.corrected[text].items()}
            return cls(ocr | changed, clean, {id: ocr[id] for id in changed})
        return cls({id: clean.get(id, scan) for id, scan in ocr.items()} if text == "clean" else ocr, clean)

    def gold_spans(self, question: Question) -> list[GoldSpan]:
        """Return the question's gold spans in this text. One on a line that OCR dropped is left out."""
        answers = tuple(question.answers)
        spans = (self._carried(gold.document, gold.start, gold.end, answers) for gold in question.evidence)
        return [span for span in spans if span]

    def legible(self, question: Question) -> bool:
        """Say whether any of the question's gold spans is legible in this text."""
        return any(gold.legible for gold in self.gold_spans(question))

    def is_hit(self, question: Question, passage: Placed) -> bool:
        """Say whether the passage covers 80% of a gold span."""
        return any(_hits(passage, gold) for gold in self.gold_spans(question))

    def is_right(self, question: Question, finding: Finding) -> bool:
        """Say whether an answer is right. A span is judged by its place and words, and prose by its words."""
        if not is_span(finding):
            return judge_prose(question.question, finding.answer, question.answers).verdict == "right"
        sources = {citation.document for citation in finding.citations}
        if not question.answers or len(finding.answer) > MAX_QUOTED:
            return False
        # Where the labels name no document, the words alone decide.
        if sources - (question.documents or sources):
            letters = sum(map(str.isalpha, finding.answer))
            return letters >= _DISTINCTIVE and exact_match(finding.answer, question.answers)
        if any(holds(finding.answer, answer) for answer in question.answers):
            return True
        legible = [gold for gold in self.gold_spans(question) if gold.legible]
        return any(self._answers(question, finding, gold) for gold in legible if gold.document in sources)

    def _answers(self, question: Question, finding: Finding, gold: GoldSpan) -> bool:
        """Say whether an answer covers enough of a gold span, or is a part of it that can stand for it."""
        answer = Span(finding.start, finding.end)
        if any(_hits(citation, gold) for citation in finding.citations) and self._covers(answer, gold):
            return True
        printed = self._texts[gold.document][gold.start : gold.end]
        return _share(answer, gold) > 0 and _is_informative_part(finding.answer, printed, question)

    def _covers(self, answer: Span, gold: GoldSpan) -> bool:
        """Say whether an answer covers half of a gold span, and all its digits."""
        text = self._texts[gold.document]
        digits = (place for place in range(gold.start, gold.end) if text[place].isnumeric())
        return _share(answer, gold) >= 0.5 and all(answer.start <= place < answer.end for place in digits)

    def _carry(self, document: str, start: int, end: int, answers: tuple[str, ...]) -> GoldSpan | None:
        if document not in self._texts:
            return None
        text = self._texts[document]
        span: Span | None = Span(start, min(end, len(text)))
        if document in self._labelled:
            span = _alignment(self._labelled[document], text).forward((start, end))
        forms = (self._clean[document][start:end],) if document in self._clean else answers
        if span is None or span.start >= span.end:
            return None
        return GoldSpan(document, *span, any(is_legible(text[span.start : span.end], form) for form in forms))


def is_span(finding: Finding) -> bool:
    """Say whether an answer has a place in a document. An outside system's own words have none."""
    return bool(finding.citations) and finding.end > finding.start


def is_legible(printed: str, clean: str) -> bool:
    """Say whether a printed text has the digits of its clean form, and nearly its letters."""
    a, b = "".join(words(printed)), "".join(words(clean))
    return _digits(a) == _digits(b) and Levenshtein.normalized_similarity(a, b) >= _LEGIBLE - 1e-9


def _is_informative_part(answer: str, gold: str, question: Question) -> bool:
    """Say whether `answer` is a part of `gold` that can stand for it.

    It must keep the digits and negations, and have an uncommon word that the question lacks.
    """
    asked, languages = set(_tokens(question.question)), {question.language, detect(gold)}
    adds = any(
        asked.isdisjoint(_tokens(word)) and not is_common(word, languages)
        for word in WORD.findall(readable(answer))
    )
    return (
        adds and holds(gold, answer) and (_digits(answer), denials(answer)) == (_digits(gold), denials(gold))
    )


def holds(text: str, answer: str) -> bool:
    """Say whether `answer` stands in `text` as whole words. An answer without words stands nowhere."""
    return bool(fold(answer)) and holds_words(text, answer)


def exact_match(answer: str, golds: Sequence[str], *, tolerant: bool = False) -> bool:
    """Say whether the answer equals a gold one, apart from case, accents and punctuation.

    If `tolerant`, a legible misreading matches too. Numbers must always match exactly.
    """
    if tolerant:
        return any(is_legible(answer, gold) and _numbers(answer) == _numbers(gold) for gold in golds)
    return any(_tokens(answer) == _tokens(gold) for gold in golds)


def f1(answer: str, golds: Sequence[str], *, tolerant: bool = False) -> float:
    """Return the token F1 against the nearest gold answer. If `tolerant`, a legible misreading counts as the
    word.
    """
    return max((_f1(_tokens(answer), _tokens(gold), tolerant) for gold in golds), default=0.0)


def _f1(given: list[str], gold: list[str], tolerant: bool) -> float:
    shared = (Counter(given) & Counter(gold)).total()
    if tolerant:
        missing = list((Counter(gold) - Counter(given)).elements())
        for word in (Counter(given) - Counter(gold)).elements():
            if match := next((other for other in missing if is_legible(word, other)), None):
                missing.remove(match)
                shared += 1
    return 2 * shared / (len(given) + len(gold)) if shared else 0.0


# Several questions rest on one document, and they come together.
_alignment = lru_cache(maxsize=16)(align)


def _hits(passage: Placed, gold: GoldSpan) -> bool:
    return passage.document == gold.document and _share(Span(passage.start, passage.end), gold) >= _HIT


def _share(span: Span, gold: GoldSpan) -> float:
    """Return the share of a gold span that `span` covers. It is negative if they lie apart."""
    return (min(span.end, gold.end) - max(span.start, gold.start)) / (gold.end - gold.start)


def _tokens(text: str) -> list[str]:
    return tokens(fold(text))


def _digits(text: str) -> str:
    return "".join(filter(str.isnumeric, text))


def _numbers(text: str) -> list[str]:
    return [digits for word in words(text) if (digits := _digits(word))]
