"""Reads the leads of a request round by round, until they are used up or add nothing more."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from reticent.generation.candidates import Reader
from reticent.generation.gathering.accounts import by_date, in_groups, story_of, without_reprints
from reticent.generation.gathering.model_rows import ModelRows
from reticent.generation.gathering.passage_rows import PassageRows
from reticent.generation.readers.budget import CHARACTERS_A_TOKEN
from reticent.generation.readers.language_model import LanguageModelReader
from reticent.models.language_model import LanguageModel
from reticent.records.citations import Citation, Marked
from reticent.records.evidence import Searched
from reticent.records.gathering import Gathering, Item, Lead, ReadingPlan, Stop, StoryKey

_ROUND = 7800
"""The characters in a round of the default reader. A language model's rounds follow `reading.tokens`."""
_HEADING = 100
"""About what a passage's source and tags add to a prompt."""
_PATIENCE = 0.35
"""The share of the rounds that may add nothing, one after another, before the reading stops."""
_log = logging.getLogger(__name__)


def round_size(reader: Reader) -> int:
    """Give the characters that a reader takes at a time."""
    return int(reader.settings.reading.budget * CHARACTERS_A_TOKEN) if _listing_model(reader) else _ROUND


def _listing_model(reader: Reader) -> LanguageModel | None:
    """Give the reader's language model, unless its format is `short`: one bare answer, and so no list."""
    return (
        reader.model if isinstance(reader, LanguageModelReader) and reader.model.format != "short" else None
    )


class Gatherer:
    """One gathering under way. Call `read_on` until it is `finished`, and then take its `result`.

    `paged` completes a citation from its document.
    """

    def __init__(
        self,
        request: str,
        plan: ReadingPlan,
        reader: Reader,
        searched: Searched,
        paged: Callable[[Citation], Citation],
    ) -> None:
        self._request, self.plan, self._searched, self._paged = request, plan, searched, paged
        self._settings = reader.settings
        model = _listing_model(reader)
        if reader.prompted and not model:
            _log.warning(
                "This language model cannot write a list, so the default reader gathers in its place."
            )
        self._rows = ModelRows(request, model, self._settings) if model else PassageRows(plan, self._settings)
        self.rounds = _packed(plan.leads, round_size(reader))
        self.done = 0
        """The rounds that have been read."""
        self.items: dict[tuple[StoryKey, tuple[Marked, ...]], Item] = {}
        """The rows so far, by their place."""
        self._rejected = self._idle = 0

    @property
    def finished(self) -> bool:
        """Whether there is no more to read, or no reason to. A mention of the subject is always a reason."""
        unread = [lead for leads in self.rounds[self.done :] for lead in leads]
        tired = self._idle >= max(2, _PATIENCE * len(self.rounds))
        return not unread or (tired and not any(lead.mentions for lead in unread))

    def read_on(self) -> None:
        """Read the next round. If a model fails, this raises `ModelError`, and the round stays unread."""
        rows = list(self._rows.read(self.rounds[self.done]))
        new = {(story_of(row), row.marked): row for row in rows if row}
        self._rejected += rows.count(None)
        self._idle = 0 if new else self._idle + 1
        self.items |= new
        self.done += 1

    def result(self, limit: int | None = None) -> Gathering:
        """Give the rows so far in order of date: all of them, or the `limit` likeliest."""
        paged = (
            replace(one, citations=tuple(map(self._paged, one.citations))) for one in self.items.values()
        )
        every = without_reprints(sorted(paged, key=by_date))
        best = sorted(sorted(every, key=lambda one: -one.confidence)[:limit], key=by_date)
        plan = self.plan
        read = [lead for leads in self.rounds[: self.done] for lead in leads]
        unread = [lead for leads in self.rounds[self.done :] for lead in leads]
        left = len(_stories(unread) | plan.stories_beyond) + plan.documents_beyond
        stopped: Stop = "nothing_new" if unread else "budget" if left else "exhausted"
        return Gathering(
            self._request,
            tuple(in_groups(best, self._settings, of_subject=bool(plan.subject))),
            read=len(_stories(read)),
            left=left,
            stopped=stopped,
            searched=self._searched,
            subject=plan.subject,
            mentions=sum(len(lead.mentions) for lead in read),
            mentions_left=sum(len(lead.mentions) for lead in unread) + plan.mentions_beyond,
            offered=plan.offered,
            omitted=len(every) - len(best),
            rejected=self._rejected,
            home=self._settings.server.public_url or "",
        )


def _packed(leads: Sequence[Lead], size: int) -> list[list[Lead]]:
    """Put each lead in the first round that has room for it."""
    rounds: list[list[Lead]] = []
    for lead in leads:
        if fitting := next((one for one in rounds if _length([*one, lead]) <= size), None):
            fitting.append(lead)
        else:
            rounds.append([lead])
    return rounds


def _length(leads: Iterable[Lead]) -> int:
    return sum(len(lead.text.text) + len(lead.text.lead) + _HEADING for lead in leads)


def _stories(leads: Iterable[Lead]) -> set[StoryKey]:
    return {(lead.text.document, lead.text.story) for lead in leads}
