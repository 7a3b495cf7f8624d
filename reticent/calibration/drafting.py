"""A language model drafts questions from the archive's own passages, and staff accept, edit or drop them."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from reticent.archive import Archive
from reticent.calibration.labelling import carried
from reticent.corpora.questions import Gold, Question, write_questions
from reticent.generation.candidates import Candidate, Quote
from reticent.generation.gate import Grounded, ground
from reticent.models.language_model import LanguageModel, load_language_model
from reticent.models.messages import without_thoughts
from reticent.records.documents import Passage
from reticent.records.evidence import MAX_QUESTION
from reticent.runtime.errors import UsageError
from reticent.runtime.hashing import key
from reticent.runtime.progress import progress
from reticent.text.views import fold, holds_words, readable

Status = Literal["waiting", "accepted", "dropped"]
_SPLITS = "train", "calibration", "test"
_SHORTEST, _TRIES = 120, 4
_ASK = (
    "Text: {text}\n\nWrite one question that this text answers in a few words. Use the text's language. Name "
    "whom or what it is about, as someone would who has not seen the text. Reply with the question alone."
)
_ANSWER = (
    "Text: {text}\n\nQuestion: {question}\nCopy the few words of the text that answer it, and no others."
)
_MISS = (
    'Text: {text}\n\nWrite a question that begins "{opening}", about the same people or events as '
    '"{question}", but that the text does not answer. Use the same language. Reply with the question alone.'
)


@dataclass(frozen=True, slots=True)
class Draft:
    """A model-written question about the span `passage` of that `version` of a document.

    `place` is the span of its `answer`. A near miss, which the passage does not answer, has neither.
    """

    id: str
    question: str
    answer: str | None
    document: str
    version: int
    passage: tuple[int, int]
    place: tuple[int, int] | None
    model: str
    status: Status = "waiting"


class Drafting:
    """An archive's model-written questions, for an archive that has no questions of its own yet.

    `write` drafts, `review` them, and `save` them as a question file. The drafts are stored in the archive,
    so the staff pages and the command line share them.
    """

    def __init__(self, archive: Archive) -> None:
        self._archive = archive

    def write(self, count: int, seed: int = 0) -> dict[str, int]:
        """Have the settings' language model draft up to `count` questions, each with a near miss.

        `seed` decides which passages are tried. The result counts them: under "drafted", or under the reason
        why a draft was rejected.
        """
        settings = self._archive.settings
        if count < 1:
            raise UsageError(f"{count} questions cannot be drafted. Ask for one or more.")
        if not (settings.chat.model or settings.reading.reader == "local"):
            raise UsageError("Drafting needs a language model. Set chat.model, and for a server chat.url.")
        model, outcomes = load_language_model(settings), Counter(drafted=0)
        with progress("Drafting", count) as advance:
            for passage in self._passages(seed):
                outcome = self._draft(model, passage)
                outcomes[outcome] += 1
                advance(outcome == "drafted")
                if outcomes["drafted"] == count or outcomes.total() >= _TRIES * count:
                    break
        return dict(outcomes)

    def drafts(self) -> list[Draft]:
        """Return the drafts, oldest first, without those of withdrawn documents."""
        return [one for one in self._stored() if self._archive.store.document(one.document, boxes=False)]

    def review(
        self, id: str, status: Status, *, question: str | None = None, answer: str | None = None
    ) -> None:
        """Set a draft's status to "accepted", "dropped" or "waiting", and perhaps edit it.

        An edited `answer` must stand in the draft's passage. An empty one makes the question unanswerable.
        """
        if not (draft := next((one for one in self.drafts() if one.id == id), None)):
            raise UsageError(f'There is no draft "{id}". Check the id.')
        if status not in ("accepted", "dropped", "waiting"):
            raise UsageError(f'"{status}" is no status. Give accepted, dropped or waiting.')
        if status != "dropped" and question is not None:
            if not fold(question) or len(question) > MAX_QUESTION:
                raise UsageError(f"A question needs words, and {MAX_QUESTION} characters at most.")
            draft = replace(draft, question=question.strip())
        if status != "dropped" and answer is not None and fold(answer) != fold(draft.answer or ""):
            found = _gated(answer, self.passage(draft))
            if answer.strip() and not found:
                raise UsageError(f'"{answer}" is not in the passage. Type it as it stands there.')
            words, place = (found.answer, (found.start, found.end)) if found else (None, None)
            draft = replace(draft, answer=words, place=place)
        self._archive.store.put_draft(asdict(replace(draft, status=status)))

    def passage(self, draft: Draft) -> Passage:
        """Return the passage that a draft was written from."""
        text = self._archive.store.versions.text(draft.document, draft.version)
        return Passage(draft.document, draft.version, *draft.passage, text[slice(*draft.passage)])

    def questions(self, *, accepted: bool = False) -> list[Question]:
        """Return all drafts but the dropped as labelled questions, or only the `accepted` ones.

        A draft is left out if the words of its answer have changed since it was written.
        """
        found, wanted = [], ("accepted",) if accepted else ("accepted", "waiting")
        for draft in self.drafts():
            place = draft.place and carried(self._archive, Gold(draft.document, *draft.place), draft.version)
            if draft.status not in wanted or (draft.place and not place):
                continue
            checked = "checked by staff" if draft.status == "accepted" else "unchecked"
            question = Question(
                draft.id,
                draft.question,
                answers=(draft.answer,) if draft.answer else (),
                evidence=(place[0],) if place else (),
                group=draft.document,
                kind="direct" if place else "near_miss",
                split=random.Random(draft.document).choice(_SPLITS),
                written_by=f"model-written ({draft.model}), {checked}",
            )
            found.append(question)
        return found

    def save(self, path: str | Path, *, accepted: bool = False) -> int:
        """Write what `questions` returns to a JSON Lines file, and return their number."""
        if not (questions := self.questions(accepted=accepted)):
            raise UsageError(
                "There is no such draft yet. Run `reticent draft`, and review in the staff pages."
            )
        write_questions(Path(path), questions)
        return len(questions)

    def _stored(self) -> list[Draft]:
        return [
            replace(Draft(**one), passage=tuple(one["passage"]), place=one["place"] and tuple(one["place"]))
            for one in self._archive.store.drafts()
        ]

    def _passages(self, seed: int) -> Iterator[Passage]:
        """Yield unused passages at random, however damaged. Legible ones alone would flatter the archive."""
        index, used = self._archive.index, {(one.document, one.passage) for one in self._stored()}
        for id in np.random.default_rng(abs(seed)).permutation(index.passage_ids()):
            (passage,) = index.passages([id])
            place = passage.document, (passage.start, passage.end)
            if len(passage.text) >= _SHORTEST and place not in used:
                yield passage

    def _draft(self, model: LanguageModel, passage: Passage) -> str:
        """Draft and store a question and its near miss. Return "drafted", or why they were rejected."""

        def reply(prompt: str, **parts: str) -> str:
            content = prompt.format(text=readable(passage.text), **parts)
            said = without_thoughts(model.complete([{"role": "user", "content": content}]).text)
            return said.partition("\n")[0].strip(' "“”*')

        if not _is_question(question := reply(_ASK)):
            return "no question"
        found = _gated(reply(_ANSWER, question=question), passage)
        if not found or holds_words(question, found.answer):
            return "answer given away" if found else "answer not in the passage"
        opening = question.split()[0]
        miss = reply(_MISS, question=question, opening=opening)
        if not _is_question(miss) or fold(miss) == fold(question) or fold(miss.split()[0]) != fold(opening):
            return "no near miss of the same form"
        chat, span = self._archive.settings.chat, (passage.start, passage.end)
        for asked, answer, place in (question, found.answer, (found.start, found.end)), (miss, None, None):
            id = key(passage.document, str(span), asked)[:12]
            draft = Draft(id, asked, answer, passage.document, passage.version, span, place, chat.local_model)
            self._archive.store.put_draft(asdict(draft))
        return "drafted"


def _is_question(text: str) -> bool:
    return text.endswith(("?", "？", "؟", ";")) and bool(fold(text)) and len(text) <= MAX_QUESTION


def _gated(answer: str, passage: Passage) -> Grounded | None:
    """Find an answer in the passage as the gate would, or return None."""
    words = answer.strip().rstrip(".")
    found = ground(Candidate(words, (Quote(words, 0),)), [passage])
    return found if isinstance(found, Grounded) else None
