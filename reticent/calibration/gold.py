"""Checks labelled questions against the archive that they will be put to."""

import logging
from collections.abc import Mapping, Sequence

from reticent.archive import Archive
from reticent.corpora.locating import Locator
from reticent.corpora.questions import Question, require_labels
from reticent.eval.judging.judge import Judge
from reticent.records.documents import Document
from reticent.runtime.errors import InputError

_log = logging.getLogger(__name__)
_PROBLEMS_SHOWN = 5


class GoldLabels:
    """The `questions` with their answers placed in the archive's documents, and the `judge` of them.

    A doubtful label gets a warning. Its question is kept, since dropping it could hide a wrong answer.
    """

    def __init__(
        self, archive: Archive, questions: Sequence[Question], twins: Mapping[str, Document]
    ) -> None:
        require_labels(questions)
        named = {id for question in questions for id in question.documents}
        held = {id: document for id in named if (document := archive.document(id))}
        if named and not held:
            raise InputError(
                f'No document that the questions name, such as "{min(named)}", is in {archive.path}. '
                "Check that the questions belong to this archive."
            )
        if absent := named - held.keys():
            _log.warning(
                'Documents named as evidence but not in the archive: %d, such as "%s". '
                "Any answer to their questions counts as wrong.",
                len(absent),
                min(absent),
            )
        locator = Locator(held, twins)
        self.questions = [
            (locator.place(question) if question.evidence and question.documents <= held.keys() else None)
            or question
            for question in questions
        ]
        for problem in locator.problems[:_PROBLEMS_SHOWN]:
            _log.warning("%s", problem)
        if len(locator.problems) > _PROBLEMS_SHOWN:
            hint = "" if twins else " If the offsets count in clean twins, give those too."
            _log.warning("Labels with such doubts: %d in all.%s", len(locator.problems), hint)
        self._twins = {id: twins[id].text for id in held.keys() & twins.keys()}
        self.judge = Judge({id: document.text for id, document in held.items()}, self._twins)

    def twin_texts(self, question: Question) -> list[str]:
        """Return the clean text that each of the question's gold spans counts in, or "" if none."""
        return [self._twins.get(gold.document, "") for gold in question.evidence]
