"""A question with the passage that answers it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from reticent.corpora.questions import Gold, Question
from reticent.corpora.twins import Corpus
from reticent.eval.alignment.twin_passages import Twins
from reticent.eval.judging.judge import Judge
from reticent.records.answers import Finding
from reticent.records.documents import Document, Passage
from reticent.settings import Settings
from reticent.text.language import detect


@dataclass(frozen=True, slots=True)
class Item:
    """The passage stands as a document of its own, so that a probe can rewrite it and still be judged."""

    question: Question
    passage: Passage | None

    @property
    def text(self) -> str:
        return self.passage.text if self.passage else ""

    @property
    def printed_answer(self) -> str:
        _, start, end = self.question.evidence[0]
        return self.text[start:end]

    def asking(self, text: str) -> "Item":
        return replace(self, question=replace(self.question, question=text))

    def is_right(self, finding: Finding) -> bool:
        return self.passage is not None and Judge({self.passage.document: self.text}).is_right(
            self.question, finding
        )


def gold_items(corpus: Corpus, questions: Iterable[Question], settings: Settings) -> Iterator[Item]:
    """Passages are clean where there is a twin, so that OCR damage hides no effect."""

    def best(id: str) -> Document | None:
        return corpus.clean.get(id) or corpus.ocr.get(id)

    twins = Twins(best, best, settings)
    for question in questions:
        if not question.evidence or not (found := twins.gold_passages(question.evidence[0])[1]):
            continue
        passage = found[0]
        inside = tuple(
            Gold(document, start - passage.start, end - passage.start)
            for document, start, end in question.evidence
            if document == passage.document and passage.start <= start and end <= passage.end
        )
        if inside:
            yield Item(
                replace(question, evidence=inside, language=question.language or detect(question.question)),
                replace(passage, start=0, end=len(passage.text), story=None),
            )
