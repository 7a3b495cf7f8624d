"""Staff mark a random sample of candidates right or wrong, which makes a question file for `calibrate`."""

import hashlib
import random
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Literal, get_args

from reticent.archive import Archive
from reticent.core.answers import Answer, Finding
from reticent.core.errors import ArchiveError, InputError, ModelError, UsageError
from reticent.core.evidence import MAX_QUESTION
from reticent.corpora.layouts.lookup import load_questions
from reticent.corpora.locating import Locator
from reticent.corpora.questions import Gold, Question, write_questions
from reticent.eval.scoring import Judge
from reticent.text.alignment import align
from reticent.text.views import fold

Verdict = Literal["right", "wrong", "skipped"]
_FORMAT = 1


@dataclass(frozen=True, slots=True)
class Label:
    """A question of the sample. `answer` is the true answer, and `gold` its place in that `version`."""

    id: str
    question: str
    verdict: Verdict | None = None
    answer: str | None = None
    gold: Gold | None = None
    version: int | None = None

    def as_question(self) -> Question:
        answers, evidence = (self.answer,) if self.answer else (), (self.gold,) if self.gold else ()
        return Question(self.id, self.question, answers=answers, evidence=evidence, split="calibration")


class Labelling:
    """The archive keeps the sample, so pages and the command line share it, and work can stop anywhere."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive

    def draw(self, questions: Iterable[str], size: int, seed: int = 0) -> int:
        """Sample `size` distinct questions, and add those not yet in the sample. Returns their number."""
        if size < 1:
            raise UsageError(f"A sample of {size} questions is not possible. Draw one or more.")
        pool = {_identify(question): question.strip() for question in questions if fold(question)}
        if long := next((question for question in pool.values() if len(question) > MAX_QUESTION), None):
            raise UsageError(f'The question "{long[:60]}…" is over {MAX_QUESTION} characters. Shorten it.')
        if not pool:
            raise UsageError("There are no questions to draw from. Give some, such as readers would ask.")
        order = sorted(pool)
        random.Random(seed).shuffle(order)
        known = self._stored()
        new = [id for id in order[:size] if id not in known]
        for id in new:
            self._store(Label(id, pool[id]))
        return len(new)

    def labels(self) -> list[Label]:
        """The sample in the order drawn. A label whose evidence is withdrawn or gone is unmarked again."""
        return [self._current(label) for label in self._stored().values()]

    def waiting(self) -> list[str]:
        """The ids of the questions that have no mark."""
        return [label.id for label in self.labels() if label.verdict is None]

    def attempt(self, id: str) -> Answer:
        """What the archive says to that question. Its `candidate` is there even if it is withheld."""
        answer = self._archive.ask(self._label(id).question, id=id)
        if answer.status == "error":
            raise ModelError(answer.message)
        return answer

    def mark(
        self,
        id: str,
        verdict: Verdict,
        candidate: Finding | None = None,
        *,
        answer: str | None = None,
        document: str | None = None,
    ) -> None:
        """Judge the `candidate` that was shown. A wrong one may get the true `answer`, and its `document`."""
        if verdict not in get_args(Verdict):
            raise UsageError(f'"{verdict}" is not a verdict. Give right, wrong or skipped.')
        if verdict != "wrong" and (answer or document):
            raise UsageError(
                "A true answer goes with the verdict wrong. Mark it so, or leave the answer out."
            )
        label = Label(id, self._label(id).question, verdict)
        if verdict == "right":
            if candidate is None:
                raise UsageError(
                    "There is no candidate to mark right. Mark it wrong, and give the true answer."
                )
            source = candidate.citations[0]
            gold = Gold(source.document, candidate.start, candidate.end)
            label = replace(label, answer=candidate.answer, gold=gold, version=source.version)
        elif answer or document:
            label = self._with_true_answer(label, answer or "", document)
            if candidate and self._would_pass(candidate, label):
                raise UsageError(
                    f'The candidate holds "{answer}", so it would be scored as right. '
                    "Mark it right, or give a fuller answer, or the document that it should have come from."
                )
        self._store(label)

    def questions(self) -> list[Question]:
        """One for each mark. A wrong candidate without a true answer makes a question that has none."""
        return [label.as_question() for label in self.labels() if label.verdict in ("right", "wrong")]

    def save(self, path: str | Path) -> int:
        """Write the marks as a question file for `calibrate`. Returns the number of questions."""
        path = Path(path)
        if path.suffix.lower() != ".jsonl":
            raise UsageError(f"The question file is JSON Lines. Name it {path.stem}.jsonl.")
        questions = self.questions()
        if not questions:
            raise UsageError("No candidate is marked yet. Run `reticent sample`, then `reticent label`.")
        write_questions(path, questions)
        return len(questions)

    def _with_true_answer(self, label: Label, answer: str, document: str | None) -> Label:
        if not fold(answer):
            raise UsageError("The true answer has no words. Type it as it is printed.")
        label = replace(label, answer=answer.strip())
        if not document:
            return label
        source = self._archive.document(document)
        if source is None:
            raise UsageError(f'The archive has no document "{document}". Check the id, or leave it out.')
        placed = Locator({source.id: source}, {}).place(replace(label.as_question(), document=source.id))
        if placed is None:
            raise UsageError(
                f'"{answer}" is not in "{document}". Type it as it stands there, OCR errors included.'
            )
        return replace(label, gold=placed.evidence[0], version=source.version)

    def _would_pass(self, candidate: Finding, label: Label) -> bool:
        source = self._archive.document(candidate.citations[0].document, candidate.citations[0].version)
        return source is not None and Judge({source.id: source.text}).is_right(label.as_question(), candidate)

    def _current(self, label: Label) -> Label:
        if label.gold is None:
            return label
        now = self._archive.document(label.gold.document)
        if now and now.version == label.version:
            return label
        then = self._archive.document(label.gold.document, label.version)
        if not (now and then and (span := align(then.text, now.text).forward(label.gold[1:]))):
            return Label(label.id, label.question)
        return replace(
            label, answer=now.text[span.start : span.end], gold=Gold(now.id, *span), version=now.version
        )

    def _label(self, id: str) -> Label:
        if label := self._stored().get(id):
            return label
        raise UsageError(f'The sample has no question "{id}". Check the id.')

    def _stored(self) -> dict[str, Label]:
        """The last word on each question counts."""
        labels = {}
        for record in self._archive.store.labels():
            if record.pop("format") > _FORMAT:
                raise ArchiveError("The labels were made by a newer release. Upgrade Reticent.")
            record["gold"] = record["gold"] and Gold(*record["gold"])
            labels[record["id"]] = Label(**record)
        return labels

    def _store(self, label: Label) -> None:
        self._archive.store.add_label(asdict(label) | {"format": _FORMAT})


def questions_in(path: Path) -> list[str]:
    """The questions of a question file, or the lines of a `.txt` file."""
    if path.suffix.lower() != ".txt":
        return [question.question for question in load_questions(path)]
    try:
        return path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 (byte {error.start}). Save it as UTF-8.") from error


def _identify(question: str) -> str:
    return hashlib.sha256(fold(question).encode()).hexdigest()[:12]
