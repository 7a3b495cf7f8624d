"""Has a system read questions with their gold passages, and notes what it proposed before the gate."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from reticent.corpora.questions import Gold, Question
from reticent.corpora.twins import Corpus
from reticent.eval.alignment.twin_passages import Twins
from reticent.eval.arms.pipeline import Trial
from reticent.eval.judging.judge import Judge
from reticent.eval.judging.scores import score_trial
from reticent.eval.systems.system import System
from reticent.generation.candidates import Reader
from reticent.query.question import ParsedQuestion
from reticent.records.documents import Document, Passage
from reticent.runtime.errors import ModelError, UsageError
from reticent.settings import Settings
from reticent.text.language import detect

_DISTRACTORS = 200


@dataclass(frozen=True, slots=True)
class Item:
    """A question and the passage that is shown with it.

    Offsets count from the start of the passage, so that a probe can rewrite it and the answer can still be
    judged.
    """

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
        """Return the same item with the question in other words."""
        return replace(self, question=replace(self.question, question=text))


def gold_items(corpus: Corpus, questions: Iterable[Question], settings: Settings) -> Iterator[Item]:
    """Pair each question with its gold passage. That is clean if possible, so OCR damage hides no effect."""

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


@dataclass(frozen=True, slots=True)
class Outcome:
    """What the reader made of one item."""

    item: Item
    answer: str | None = None
    """The answer that was delivered, or None for a refusal."""
    knows: bool = False
    """Whether the candidate was right, even if it was withheld."""
    proposed: str | None = None
    """The reader's first answer, before the gate, or None if it declined."""
    ungrounded: bool = False
    error: str | None = None

    @property
    def refused(self) -> bool:
        return self.answer is None

    @property
    def right(self) -> bool:
        return self.knows and not self.refused


Outcomes = dict[str, Outcome]
"""The outcomes of one variant, by the question's id."""


class Probing:
    """What every probe works with: the system, and the `items` of the questions to probe."""

    def __init__(
        self,
        system: System,
        corpus: Corpus,
        questions: Sequence[Question],
        threshold: float | None,
        seed: int,
    ) -> None:
        self.system, self.corpus, self.threshold, self.seed = system, corpus, threshold, seed
        self.settings = system.settings
        self.items = list(gold_items(corpus, questions, self.settings))

    def read(
        self,
        items: Iterable[Item],
        reader: Reader | None = None,
        *,
        thresholded: bool = True,
        may_decline: bool = True,
    ) -> Outcomes:
        """Have the system read each item. A `reader`, if given, takes the place of the system's own."""
        system = System(self.settings, reader) if reader else self.system
        threshold = self.threshold if thresholded else None
        return {item.question.id: _outcome(item, system, threshold, may_decline) for item in items}

    def rng(self, item: Item) -> random.Random:
        """Return a random generator that depends only on the run's seed and the item's question."""
        return random.Random(f"{self.seed}/{item.question.id}")

    def distractors(self, item: Item) -> list[Item]:
        """Return items from other sources whose passage is in the same language, in a seeded order."""
        assert item.passage
        others = [
            other
            for other in self._pool
            if other.question.group != item.question.group
            and other.passage
            and other.passage.document != item.passage.document
            and other.passage.language == item.passage.language
        ]
        self.rng(item).shuffle(others)
        return others

    @cached_property
    def _pool(self) -> list[Item]:
        answerable = [question for question in self.corpus.questions if question.evidence]
        drawn = random.Random(self.seed).sample(answerable, min(len(answerable), _DISTRACTORS))
        return list(gold_items(self.corpus, drawn, self.settings))


def _outcome(item: Item, system: System, threshold: float | None, may_decline: bool) -> Outcome:
    """Put one item of a probe to the system, and judge what it replies."""
    question, evidence = item.question.question, [item.passage] if item.passage else []
    try:
        if not evidence and system.reader and system.reader.prompted:
            # The pipeline would refuse without asking the reader, whose own behaviour is the point here.
            first = next(
                iter(system.reader.read(ParsedQuestion(question), [], may_decline=may_decline)), None
            )
            return Outcome(item, proposed=first.answer if first else None, ungrounded=first is not None)
        reading = system.read(question, evidence, may_decline)
    except (ModelError, UsageError) as error:
        return Outcome(item, error=str(error))
    judge = Judge({passage.document: passage.text for passage in evidence})
    answer, scores = score_trial(judge, item.question, Trial(reading), threshold)
    if scores["verdict"] == "refused":
        return Outcome(item)
    return Outcome(item, answer["answer"], scores["knows"], reading.proposed, reading.ungrounded)
