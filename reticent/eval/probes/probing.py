"""Puts items to a system's reader, and notes what the reader proposed before the gate."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus
from reticent.eval.judging.judge import is_span
from reticent.eval.probes.items import Item, gold_items
from reticent.eval.systems.system import Reticent, System
from reticent.generation.candidates import Reader
from reticent.query.question import ParsedQuestion
from reticent.runtime.errors import ModelError, UsageError
from reticent.text.prose.verdicts import judge_prose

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


class Probing:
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
        self.prompted = bool(system.reader and system.reader.prompted)

    def read(
        self,
        items: Iterable[Item],
        reader: Reader | None = None,
        *,
        thresholded: bool = True,
        may_decline: bool = True,
    ) -> Outcomes:
        system = Reticent(self.settings, reader) if reader else self.system
        threshold = self.threshold if thresholded else None
        return {item.question.id: _outcome(item, system, threshold, may_decline) for item in items}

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
        return list(gold_items(self.corpus, drawn, self.settings))


def _outcome(item: Item, system: System, threshold: float | None, may_decline: bool) -> Outcome:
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
    found = reading.withheld.candidate
    if (
        found
        and not is_span(found)
        and judge_prose(question, found.answer, item.question.answers)[0] == "refused"
    ):
        return Outcome(item)
    answer = reading.at(threshold)
    knows = answer.candidate is not None and item.is_right(answer.candidate)
    return Outcome(item, answer.answer, knows, reading.proposed, reading.ungrounded)
