"""Checks the places that labels give for answers, and finds the place where they give none."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from rapidfuzz import fuzz

from reticent.corpora.questions import Gold, Question
from reticent.records.documents import Document
from reticent.runtime.errors import InputError
from reticent.text.views import fold, folded_view

_ALIKE = 70
"""Similarity, out of 100, at which a stretch of text counts as a spelling of an answer."""
_UNMISTAKABLE = 80
"""The similarity that a misread answer needs where its question names no document."""
_DRIFT = 300
"""The least number of characters by which an offset in a missing twin may be out in the OCR text."""


def occurrences(answer: str, document: str, text: str) -> Iterator[Gold]:
    """Yield each place where the answer stands in the text as whole words, once both are folded."""
    view, wanted = folded_view(text), fold(answer)
    padded = f" {view.text}"
    at = padded.find(f" {wanted} ") if wanted else -1
    while at >= 0:
        yield Gold(document, *view.to_source(at, at + len(wanted)))
        at = padded.find(f" {wanted} ", at + len(wanted))


class Locator:
    """Places gold answers in documents, and collects its doubts as sentences in `problems`.

    Offsets count in a document's clean twin, or in its OCR text if it has none.
    """

    def __init__(self, ocr: Mapping[str, Document], clean: Mapping[str, Document]) -> None:
        self._texts = {id: document.text for id, document in {**ocr, **clean}.items()}
        self._twinned = set(clean)
        self.problems: list[str] = []

    def place(self, question: Question) -> Question | None:
        """Return the question with its evidence, or None if it has an answer that cannot be placed."""
        if question.evidence:
            evidence = tuple(self._checked(question, gold) for gold in question.evidence)
            answers = question.answers or tuple(self._texts[id][start:end] for id, start, end in evidence)
            return replace(question, answers=answers, evidence=evidence)
        if not question.answers:
            return question
        evidence = self._search(question)
        return replace(question, evidence=evidence, document=None) if evidence else None

    def _checked(self, question: Question, gold: Gold) -> Gold:
        """Check that a gold span reads like one of the answers. In OCR text it may be moved to one."""
        text = self._text(question, gold.document)
        twinned = gold.document in self._twinned
        if gold.end > len(text) and (twinned or not question.answers):
            raise InputError(
                f'{question.place}: evidence ends at {gold.end}, but document "{gold.document}" has '
                f"{len(text)} characters. Count code points in the clean text."
            )
        there = text[gold.start : gold.end]
        if not question.answers or any(fold(there) == fold(answer) for answer in question.answers):
            return gold
        if not twinned:
            return self._nearby(question, gold)
        if all(fuzz.partial_ratio(fold(there), fold(answer)) < _ALIKE for answer in question.answers):
            self._note(
                question, f'has evidence that reads "{there[:60]}", unlike its answers. Check the offsets'
            )
        return gold

    def _nearby(self, question: Question, gold: Gold) -> Gold:
        """Find the answer near offsets that were counted in a twin that is missing.

        Leaving out answers that OCR destroyed would flatter the system, so even a poor guess is kept.
        """
        text = self._texts[gold.document]
        exact = [found for answer in question.answers for found in occurrences(answer, gold.document, text)]
        if exact:
            return min(exact, key=lambda found: abs(found.start - gold.start))
        drift = max(_DRIFT, gold.start // 10)
        first = max(0, min(gold.start, len(text)) - drift)
        match = fuzz.partial_ratio_alignment(question.answers[0], text[first : gold.end + drift])
        if match and match.score >= _ALIKE:
            start, end = first + match.dest_start, first + match.dest_end
            if fuzz.ratio(question.answers[0], text[gold.start : gold.end]) < match.score:
                return Gold(gold.document, start, end)
            return gold._replace(end=min(gold.end, len(text)))
        self._note(
            question, "has no twin, and its answer is not legible in the OCR text. Its offsets are a guess"
        )
        end = min(gold.end, len(text))
        return Gold(gold.document, max(0, end - (gold.end - gold.start)), end)

    def _search(self, question: Question) -> tuple[Gold, ...]:
        """Find an answer by its words. It must stand in the named document, or else in exactly one."""
        for answer in question.answers:
            if question.document:
                self._text(question, question.document)
                holders = [question.document]
            else:
                holders = [id for id, folded in self._folded.items() if f" {fold(answer)} " in folded]
            if len(holders) > 1:
                self._note(
                    question,
                    f'is left out: it is ambiguous, as "{answer}" stands in {len(holders)} documents. '
                    'Name the right one under "document"',
                )
                return ()
            if found := tuple(gold for id in holders for gold in occurrences(answer, id, self._texts[id])):
                if len(found) > 1:
                    self._note(
                        question,
                        f'is ambiguous: "{answer}" stands {len(found)} times in document "{holders[0]}", '
                        "and each counts as evidence. Give start and end to choose one",
                    )
                return found
        if misread := self._misread(question):
            return (misread,)
        where = f'document "{question.document}"' if question.document else "any document"
        self._note(question, f'is left out: "{question.answers[0]}" is not in {where}. Give start and end')
        return ()

    def _misread(self, question: Question) -> Gold | None:
        """Find an answer that OCR misread, in the documents that have no twin.

        Leaving such questions out would hide the very failures that the scans cause. So in a named document
        even a poor likeness counts. Otherwise it must be close, and closer than in any other document.
        """
        answer, least = fold(question.answers[0]), 0 if question.document else _UNMISTAKABLE
        scans = [id for id in self._texts if id not in self._twinned and question.document in (None, id)]
        scores = {id: fuzz.partial_ratio(answer, self._folded[id], score_cutoff=least) for id in scans}
        best = max(scores.values(), default=0)
        if not best or len(likest := [id for id in scans if scores[id] == best]) > 1:
            return None
        view = folded_view(text := self._texts[likest[0]])
        if not (match := fuzz.partial_ratio_alignment(answer, view.text)):
            return None
        gold = Gold(likest[0], *view.to_source(match.dest_start, match.dest_end))
        printed = " ".join(text[gold.start : gold.end].split())
        self._note(
            question,
            f'has an answer that is not in the OCR text. "{printed}" in '
            f'document "{gold.document}" is taken for it. Give start and end if that is wrong',
        )
        return gold

    @cached_property
    def _folded(self) -> dict[str, str]:
        return {id: f" {fold(text)} " for id, text in self._texts.items()}

    def _text(self, question: Question, document: str) -> str:
        if document not in self._texts:
            raise InputError(
                f'{question.place}: the answer is placed in document "{document}", which is not among the '
                "documents. Add it, or remove the question."
            )
        return self._texts[document]

    def _note(self, question: Question, problem: str) -> None:
        self.problems.append(f'{question.place}: question "{question.id}" {problem}.')
