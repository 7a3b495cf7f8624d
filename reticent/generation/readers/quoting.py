"""The default reader. It writes nothing, and only points at words of the evidence."""

from collections.abc import Sequence

from reticent.core.documents import Passage
from reticent.core.settings import Settings
from reticent.generation.candidates import Candidate, Quote
from reticent.generation.confidence import probability
from reticent.generation.leads import Lead, finalists, skim, study


class QuotingReader:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def read(
        self, question: str, evidence: Sequence[Passage], *, may_decline: bool = True
    ) -> list[Candidate]:
        """It never declines: its doubts go into the confidence."""
        leads = finalists(skim(question, evidence, self._settings))
        studied = [study(question, lead, self._settings) for lead in leads]
        return [_candidate(lead) for lead in sorted(studied, key=probability, reverse=True)]


def _candidate(lead: Lead) -> Candidate:
    text, answer, quote = lead.passage.text, lead.answer, lead.quote
    quoted = Quote(text[quote.start : quote.end], lead.place, quote.start)
    return Candidate(text[answer.start : answer.end], (quoted,), answer.start - quote.start)
