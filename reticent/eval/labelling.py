"""Staff mark a random sample of candidates right or wrong, which makes a question file for `calibrate`."""

import hashlib
import random
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Literal, get_args

from reticent.archive import Archive
from reticent.core.answers import Answer, Finding
from reticent.core.documents import Span
from reticent.core.errors import ArchiveError, ModelError, UsageError
from reticent.core.evidence import MAX_QUESTION
from reticent.core.hashing import key
from reticent.corpora.layouts.lookup import load_questions
from reticent.corpora.locating import Locator
from reticent.corpora.questions import Gold, Question, write_questions
from reticent.eval.scoring import Judge
from reticent.retrieval.finding.plan import run_of
from reticent.store.merging import placed
from reticent.text.views import fold, folded_view, holds_words, tokens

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
    judged: str | None = None
    """With the verdict wrong and no place: a hash of the candidate, and the archive's `state` at the time."""
    state: str | None = None

    def as_question(self) -> Question:
        answers, evidence = (self.answer,) if self.answer else (), (self.gold,) if self.gold else ()
        return Question(self.id, self.question, answers=answers, evidence=evidence, split="calibration")


class Labelling:
    """The archive keeps the sample, so pages and the command line share it, and work can stop anywhere."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive

    def draw(self, questions: Iterable[str], size: int, seed: int = 0, *, more: bool = False) -> int:
        """Sample `size` distinct questions, and add those not yet in the sample. Returns their number.

        With `more`, the sample grows by `size`, as far as there are questions that it lacks.
        """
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
        new = [id for id in (order if more else order[:size]) if id not in known][:size]
        for id in new:
            self._store(Label(id, pool[id]))
        return len(new)

    def labels(self) -> list[Label]:
        """The sample in the order drawn. A mark is open again once what it judged is withdrawn or changed."""
        return [self._current(label) for label in self._stored().values()]

    def earlier(self, id: str) -> Label:
        """The last mark as it was made, though it may be open again. Withdrawn words are left out."""
        label = self._label(id)
        return Label(label.id, label.question) if self._is_hidden(label) else label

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
        """Judge the `candidate` that was shown. A wrong one may get the true `answer`, and its `document`.

        Without an `answer`, the true answer of an earlier verdict wrong stays. An empty one removes it.
        """
        if verdict not in get_args(Verdict):
            raise UsageError(f'"{verdict}" is not a verdict. Give right, wrong or skipped.')
        if verdict != "wrong" and (answer or document):
            raise UsageError(
                "A true answer goes with the verdict wrong. Mark it so, or leave the answer out."
            )
        earlier = self.earlier(id)
        if verdict == earlier.verdict == "wrong" and answer is None and not document:
            answer, document = earlier.answer, earlier.gold and earlier.gold.document
        label = Label(id, earlier.question, verdict)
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
        if verdict == "wrong" and not label.gold:
            label = replace(label, judged=_judged(candidate), state=self._archive.store.state)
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
        label, document = replace(label, answer=answer.strip()), document and document.strip()
        if not document:
            return label
        source = self._archive.document(document)
        if source is None:
            raise UsageError(f'The archive has no document "{document}". Check the id, or leave it out.')
        located = Locator({source.id: source}, {}).place(replace(label.as_question(), document=source.id))
        if located is None:
            raise UsageError(
                f'"{answer}" is not in "{document}". Type it as it stands there, OCR errors included.'
            )
        return replace(label, gold=located.evidence[0], version=source.version)

    def _would_pass(self, candidate: Finding, label: Label) -> bool:
        source = self._archive.document(candidate.citations[0].document, candidate.citations[0].version)
        return source is not None and Judge({source.id: source.text}).is_right(label.as_question(), candidate)

    def _current(self, label: Label) -> Label:
        unmarked, state = Label(label.id, label.question), self._archive.store.state
        if self._is_hidden(label):
            return unmarked
        if label.gold:
            place = carried(self._archive, label.gold, label.version)
            return replace(label, gold=place[0], version=place[1]) if place else unmarked
        if label.verdict == "wrong" and label.state not in (None, state):
            # A restored or corrected document may give the answer that the archive then lacked.
            if _judged(self.attempt(label.id).candidate) != label.judged:
                return unmarked
            self._store(replace(label, state=state))
        return label

    def _is_hidden(self, label: Label) -> bool:
        """Whether its answer's words are those of a withdrawn document, and of no other."""
        archive, versions = self._archive, self._archive.store.versions
        if label.gold:
            return not archive.store.document(label.gold.document, boxes=False)
        if not label.answer:
            return False
        heads = filter(None, map(versions.head, archive.withdrawn()))
        if not any(holds_words(versions.text(head.id, head.version), label.answer) for head in heads):
            return False
        return not archive.index.positions.count(run_of(" ".join(tokens(fold(label.answer)))), None)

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


def carried(archive: Archive, gold: Gold, version: int | None) -> tuple[Gold, int] | None:
    """The same words in the latest version, if they are still there. Nobody has judged any others."""
    now = archive.store.document(gold.document, boxes=False)
    if now is None or now.version == version:
        return (gold, now.version) if now else None
    then = archive.store.document(gold.document, version, boxes=False)
    span = then and placed(then.text, Span(gold.start, gold.end), now.text)
    if not (then and span and (wanted := fold(then.text[gold.start : gold.end]))):
        return None
    view = folded_view(now.text[span.start : span.end])
    if (at := f" {view.text}".find(f" {wanted} ")) < 0:
        return None
    start, end = view.to_source(at, at + len(wanted))
    return Gold(now.id, span.start + start, span.start + end), now.version


def _judged(candidate: Finding | None) -> str:
    return key(candidate.citations[0].document, fold(candidate.answer))[:16] if candidate else ""


def questions_in(path: Path) -> list[str]:
    return [question.question for question in load_questions(path)]


def _identify(question: str) -> str:
    return hashlib.sha256(fold(question).encode()).hexdigest()[:12]
