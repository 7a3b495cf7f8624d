"""Puts items to the deployed answering step, and notes what the reader proposed before the gate."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from reticent.core.documents import Passage
from reticent.core.errors import ModelError, UsageError
from reticent.core.settings import Settings
from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus
from reticent.eval.probes.items import Item, gold_items
from reticent.generation.answering import Answerer
from reticent.generation.candidates import Candidate, Reader
from reticent.generation.gate import Ungrounded, ground
from reticent.generation.readers.lookup import load_reader

_DONORS = 200


@dataclass(frozen=True, slots=True)
class Outcome:
    item: Item
    answer: str | None = None
    """What was delivered. None is a refusal."""
    knows: bool = False
    """The candidate was right, delivered or not."""
    proposed: str | None = None
    """The reader's first answer, before the gate. None if it declined."""
    ungrounded: bool = False
    error: str | None = None

    @property
    def refused(self) -> bool:
        return self.answer is None

    @property
    def right(self) -> bool:
        return self.knows and not self.refused


Outcomes = dict[str, Outcome]
"""By the question's id."""


class Bench:
    def __init__(
        self, settings: Settings, corpus: Corpus, questions: Sequence[Question], threshold: float, seed: int
    ) -> None:
        self.settings, self.corpus, self.threshold, self.seed = settings, corpus, threshold, seed
        self.items = list(gold_items(corpus, questions, settings.passages.characters))
        self.prompted = settings.reading.reader in ("chat", "local")

    def read(
        self,
        items: Iterable[Item],
        reader: Reader | None = None,
        *,
        threshold: float | None = None,
        may_decline: bool = True,
    ) -> Outcomes:
        reader = reader or load_reader(self.settings)
        threshold = self.threshold if threshold is None else threshold
        return {item.question.id: self._outcome(item, reader, threshold, may_decline) for item in items}

    def chance(self, item: Item) -> random.Random:
        return random.Random(f"{self.seed}/{item.question.id}")

    def strangers(self, item: Item) -> list[Item]:
        """Items from other sources whose passage has this one's language, in a seeded order."""
        others = [
            other
            for other in self._donors
            if other.question.group != item.question.group
            and other.passage
            and item.passage
            and other.passage.document != item.passage.document
            and other.passage.language == item.passage.language
        ]
        self.chance(item).shuffle(others)
        return others

    @cached_property
    def _donors(self) -> list[Item]:
        answerable = [question for question in self.corpus.questions if question.evidence]
        drawn = random.Random(self.seed).sample(answerable, min(len(answerable), _DONORS))
        return list(gold_items(self.corpus, drawn, self.settings.passages.characters))

    def _outcome(self, item: Item, reader: Reader, threshold: float, may_decline: bool) -> Outcome:
        question, evidence = item.question.question, [item.passage] if item.passage else []
        watched = _Watched(reader)
        try:
            answer = Answerer(self.settings, watched).answer(
                question, evidence, threshold, may_decline=may_decline
            )
            # The pipeline may refuse without asking the reader, whose own behaviour is the point here.
            if watched.candidates is None and (evidence or self.prompted):
                watched.read(question, evidence, may_decline=may_decline)
        except (ModelError, UsageError) as error:
            return Outcome(item, error=str(error))
        first = watched.candidates[0] if watched.candidates else None
        return Outcome(
            item,
            answer.answer,
            knows=answer.candidate is not None and item.is_right(answer.candidate),
            proposed=first.answer if first else None,
            ungrounded=first is not None and isinstance(ground(first, evidence), Ungrounded),
        )


class _Watched:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.candidates: list[Candidate] | None = None

    def read(
        self, question: str, evidence: Sequence[Passage], *, may_decline: bool = True
    ) -> list[Candidate]:
        self.candidates = self._reader.read(question, evidence, may_decline=may_decline)
        return self.candidates
