"""Staff mark a random sample of candidates right or wrong, and `calibrate` certifies on those marks."""

import hashlib
import logging
import random
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Literal, get_args

from reticent.archive import Archive
from reticent.corpora.layouts.question_files import load_questions
from reticent.corpora.locating import occurrences
from reticent.corpora.questions import Gold, Question, write_questions
from reticent.eval.judging.judge import Judge
from reticent.index.positions import Run
from reticent.models.language_model import reusing_replies
from reticent.records.answers import Answer, Finding
from reticent.records.documents import Span
from reticent.records.evidence import MAX_QUESTION
from reticent.runtime.errors import ArchiveError, ModelError, UsageError
from reticent.runtime.hashing import key
from reticent.runtime.locks import locked
from reticent.store.merging import placed
from reticent.store.outcomes import Outcome
from reticent.text.views import fold, holds_words, tokens

Verdict = Literal["right", "wrong", "skipped"]
_FORMAT = 1
_log = logging.getLogger(__name__)


class MarkedMeanwhile(UsageError):
    """Someone else has marked the question since it was shown."""


@dataclass(frozen=True, slots=True)
class Label:
    """A question of the sample, with its mark if it has one.

    `answer` is the true answer, and `gold` is its place in that `version` of its document.
    """

    id: str
    question: str
    verdict: Verdict | None = None
    answer: str | None = None
    gold: Gold | None = None
    version: int | None = None
    judged: str | None = None
    """A hash of the candidate that was judged wrong, if the true answer's place is not known."""
    state: str | None = None
    """The archive's state when that candidate was last seen. In another state it may offer a different one.
    """
    reopened: bool = False
    """Whether the verdict was dropped because the words that it judged have changed or gone."""

    @property
    def never_marked(self) -> bool:
        """Whether it still waits for its first mark, as against one that was reopened."""
        return not self.verdict and not self.reopened

    @property
    def stamp(self) -> str:
        """A hash of the mark, by which a marker says which mark they saw. It is empty if there is none."""
        return key(repr((self.verdict, self.answer, self.gold, self.judged)))[:16] if self.verdict else ""

    def as_question(self) -> Question:
        answers, evidence = (self.answer,) if self.answer else (), (self.gold,) if self.gold else ()
        return Question(self.id, self.question, answers=answers, evidence=evidence, split="calibration")


class Labelling:
    """An archive's sample of questions, and the staff's marks on their candidates.

    `draw` a sample, show each `waiting` question's `attempt`, and `mark` it. Everything is stored in the
    archive at once, so the staff pages and the command line share the work, and it can stop anywhere.
    """

    def __init__(self, archive: Archive) -> None:
        self._archive = archive

    def draw(
        self,
        questions: Iterable[str],
        size: int,
        seed: int = 0,
        *,
        more: bool = False,
        after: int | None = None,
    ) -> int:
        """Draw `size` distinct questions at random, add those that the sample lacks, and return their number.

        The same `seed` draws the same questions. With `more`, the sample grows by `size`, as far as there are
        new questions. `after` is the size of the sample that the caller saw: with it, a repeated call draws
        nothing more.
        """
        if size < 1:
            raise UsageError(f"A sample of {size} questions is not possible. Draw one or more.")
        pool = {_question_id(question): question.strip() for question in questions if fold(question)}
        if long := next((question for question in pool.values() if len(question) > MAX_QUESTION), None):
            raise UsageError(f'The question "{long[:60]}…" is over {MAX_QUESTION} characters. Shorten it.')
        if not pool:
            raise UsageError("There are no questions to draw from. Give some, such as readers would ask.")
        order = sorted(pool)
        random.Random(seed).shuffle(order)
        with self._lock():
            known = self._stored()
            seen = set(list(known)[:after])
            new = [id for id in (order if more else order[:size]) if id not in seen][:size]
            for id in new:
                if id not in known:
                    self._store(Label(id, pool[id]))
        return len(new)

    def labels(self) -> list[Label]:
        """Return the sample in the order drawn. A mark reopens if what it judged is withdrawn or changed."""
        return [self._current(label) for label in self._stored().values()]

    def earlier(self, id: str) -> Label:
        """Return a question's last mark as it was made, even if it has reopened, but no withdrawn words."""
        label = self._label(id)
        return Label(label.id, label.question) if self._is_hidden(label) else label

    def stamps(self) -> dict[str, str]:
        """Return the `stamp` of each question's last mark, by the question's id."""
        return {id: label.stamp for id, label in self._stored().items()}

    def waiting(self) -> list[str]:
        """Return the ids of the questions that have no mark in force."""
        return [label.id for label in self.labels() if label.verdict is None]

    def attempt(self, id: str) -> Answer:
        """Ask the archive a question of the sample. The answer has its `candidate`, even if withheld."""
        with reusing_replies():  # A mark must judge the candidate that was shown.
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
        seen: str | None = None,
    ) -> None:
        """Mark the `candidate` that was shown for a question as "right", "wrong" or "skipped".

        With "wrong", give the true `answer` and its `document` if they are known. Without an `answer`, that
        of an earlier mark "wrong" stays, and an empty one removes it.

        `seen` is the question's stamp at the time it was shown. If someone else has marked it differently
        since, their mark stays and `ReticentError` is raised.
        """
        if verdict not in get_args(Verdict):
            raise UsageError(f'"{verdict}" is not a verdict. Give right, wrong or skipped.')
        if verdict != "wrong" and (answer or document):
            raise UsageError(
                "A true answer goes with the verdict wrong. Mark it so, or leave the answer out."
            )
        with self._lock():
            earlier, last = self.earlier(id), self._label(id)
            overtaken = seen not in (None, last.stamp)
            if verdict == earlier.verdict == "wrong" and not (answer or document):
                if overtaken and last.answer:
                    return
                if answer is None:
                    answer, document = earlier.answer, earlier.gold and earlier.gold.document
            label = self._marked(Label(id, earlier.question, verdict), candidate, answer, document)
            adds_answer = verdict == last.verdict == "wrong" and not last.answer
            if overtaken and label.stamp != last.stamp and not adds_answer:
                raise MarkedMeanwhile(
                    "Someone else has marked this question meanwhile. Mark it again to replace their mark."
                )
            judged = candidate if verdict != "skipped" else None
            outcome = Outcome(judged.confidence, verdict == "right") if judged else None
            self._archive.store.outcomes.put(self._archive.pipeline_fingerprint, {id: outcome})
            self._store(label)

    def keep_outcomes(self, outcomes: Mapping[str, Outcome | None], stamps: Mapping[str, str]) -> None:
        """Store each question's confidence and rightness, as `calibrate` found them.

        A question that was marked again since those `stamps` keeps the outcome of its new mark.
        """
        with self._lock():
            same = (id for id, stamp in self.stamps().items() if stamps.get(id) == stamp)
            kept = {id: outcomes.get(id) for id in same}
            self._archive.store.outcomes.put(self._archive.pipeline_fingerprint, kept)

    def questions(self, *, complete: bool = False) -> list[Question]:
        """Return a labelled question for each mark. A "wrong" without a true answer is unanswerable.

        Marks that have reopened are left out with a warning, or with `complete` raise an error.
        """
        labels = self.labels()
        if reopened := sum(label.reopened for label in labels):
            problem = (
                f"Marks that are open again, because the words that they judged have changed: {reopened:,}. "
                "Leaving them out may flatter the error rate. Mark them again first."
            )
            if complete:
                raise UsageError(problem)
            _log.warning("%s", problem)
        return [label.as_question() for label in labels if label.verdict in ("right", "wrong")]

    def save(self, path: str | Path) -> int:
        """Write the marks to a `.jsonl` question file for `calibrate`, and return their number."""
        path = Path(path)
        if path.suffix.lower() != ".jsonl":
            raise UsageError(f"The question file is JSON Lines. Name it {path.stem}.jsonl.")
        questions = self.questions(complete=True)
        if not questions:
            raise UsageError("No candidate is marked yet. Run `reticent sample`, then `reticent label`.")
        write_questions(path, questions)
        return len(questions)

    def _marked(
        self, label: Label, candidate: Finding | None, answer: str | None, document: str | None
    ) -> Label:
        """Add the true answer and its place to a label that has only its verdict."""
        if label.verdict == "right":
            if candidate is None:
                raise UsageError(
                    "There is no candidate to mark right. Mark it wrong, and give the true answer."
                )
            source = candidate.citations[0]
            gold = Gold(source.document, candidate.start, candidate.end)
            return replace(label, answer=candidate.answer, gold=gold, version=source.version)
        if answer or document:
            label = self._with_true_answer(label, answer or "", document)
            if candidate and self._would_pass(candidate, label):
                raise UsageError(
                    f'The candidate holds "{answer}", so it would be scored as right. '
                    "Mark it right, or give a fuller answer, or the document that it should have come from."
                )
        if label.verdict == "wrong" and not label.gold:
            return replace(label, judged=_candidate_hash(candidate), state=self._archive.store.state)
        return label

    def _with_true_answer(self, label: Label, answer: str, document: str | None) -> Label:
        """Add the true answer to a label, and its place if the document is named."""
        if not fold(answer):
            raise UsageError("The true answer has no words. Type it as it is printed.")
        label, document = replace(label, answer=answer.strip()), document and document.strip()
        if not document:
            return label
        source = self._archive.document(document)
        if source is None:
            raise UsageError(f'The archive has no document "{document}". Check the id, or leave it out.')
        if not (gold := next(occurrences(answer, source.id, source.text), None)):
            raise UsageError(
                f'"{answer}" is not in "{document}". Type it as it stands there, OCR errors included.'
            )
        return replace(label, gold=gold, version=source.version)

    def _would_pass(self, candidate: Finding, label: Label) -> bool:
        """Say whether the judge would score this candidate as right against the label."""
        source = self._archive.document(candidate.citations[0].document, candidate.citations[0].version)
        return source is not None and Judge({source.id: source.text}).is_right(label.as_question(), candidate)

    def _current(self, label: Label) -> Label:
        """Return a stored label as it now holds: carried to the latest version, or else reopened."""
        unmarked, state = Label(label.id, label.question, reopened=True), self._archive.store.state
        if self._is_hidden(label):
            return unmarked
        if label.gold:
            place = carried(self._archive, label.gold, label.version)
            return replace(label, gold=place[0], version=place[1]) if place else unmarked
        if label.verdict == "wrong" and label.state not in (None, state):
            # A restored or corrected document may give the answer that the archive then lacked.
            if _candidate_hash(self.attempt(label.id).candidate) != label.judged:
                return unmarked
            with self._lock():
                if self._label(label.id) == label:
                    self._store(replace(label, state=state))
        return label

    def _is_hidden(self, label: Label) -> bool:
        """Say whether the words of a label's answer stand in a withdrawn document, and in no other."""
        archive, versions = self._archive, self._archive.store.versions
        if label.gold:
            return not archive.store.document(label.gold.document, boxes=False)
        if not label.answer:
            return False
        heads = filter(None, map(versions.head, archive.withdrawn()))
        if not any(holds_words(versions.text(head.id, head.version), label.answer) for head in heads):
            return False
        return not archive.index.positions.count(Run.of(" ".join(tokens(fold(label.answer)))))

    def _label(self, id: str) -> Label:
        if label := self._stored().get(id):
            return label
        raise UsageError(f'The sample has no question "{id}". Check the id.')

    def _stored(self) -> dict[str, Label]:
        """Read the labels by id. Records are only ever appended, and each question's last one counts."""
        labels: dict[str, Label] = {}
        for record in self._archive.store.labels():
            if record.pop("format") > _FORMAT:
                raise ArchiveError("The labels were made by a newer release. Upgrade Reticent.")
            record["gold"] = record["gold"] and Gold(*record["gold"])
            # Deleting a document blanks the records of the marks that quote it.
            labels[record["id"]] = Label(**record, reopened=record["id"] in labels and not record["verdict"])
        return labels

    def _store(self, label: Label) -> None:
        record = asdict(label) | {"format": _FORMAT}
        del record["reopened"]
        self._archive.store.add_label(record)

    def _lock(self) -> AbstractContextManager[None]:
        return locked(self._archive.path / "marking.lock", "another marker")


def carried(archive: Archive, gold: Gold, version: int | None) -> tuple[Gold, int] | None:
    """Find a gold span's words in its document's latest version, and return their place and that version.

    It is None if the words have changed, since nobody has judged the new ones.
    """
    now = archive.store.document(gold.document, boxes=False)
    if now is None or now.version == version:
        return (gold, now.version) if now else None
    then = archive.store.document(gold.document, version, boxes=False)
    span = then and placed(then.text, Span(gold.start, gold.end), now.text)
    if not (then and span):
        return None
    for _, start, end in occurrences(
        then.text[gold.start : gold.end], now.id, now.text[span.start : span.end]
    ):
        return Gold(now.id, span.start + start, span.start + end), now.version
    return None


def _candidate_hash(candidate: Finding | None) -> str:
    return key(candidate.citations[0].document, fold(candidate.answer))[:16] if candidate else ""


def questions_in(path: Path) -> list[str]:
    """Return the text of each question in a file."""
    return [question.question for question in load_questions(path)]


def _question_id(question: str) -> str:
    return hashlib.sha256(fold(question).encode()).hexdigest()[:12]
