"""Adds mentions and a translation to the result of `ask`. Neither changes its status."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter

from reticent.query.requests import subject_of
from reticent.records.answers import Answer
from reticent.records.mentions import Mentions
from reticent.runtime.errors import ModelError, UsageError
from reticent.settings import Settings
from reticent.text.language import detect, may_be_in
from reticent.text.views import readable, words

_MOST_NAMES = 4
_log = logging.getLogger(__name__)


def with_mentions(answer: Answer, names: Sequence[str], find: Callable[[str], Mentions]) -> Answer:
    """Add the documents that mention the subject, if only a subject was asked about.

    Any other refusal gets the mentions of the rarest of the question's `names` that the archive has.
    """
    # A question need not be a valid query, and then simply has no mentions.
    with suppress(UsageError):
        if (subject := subject_of(answer.question.strip())) and ((found := find(subject)).total or not names):
            nearest = answer.nearest
            if found.total and not _may_be_keywords(answer.question.strip(), subject, names):
                nearest = tuple(replace(one, marked=None) for one in nearest)
            return replace(answer, subject=subject, mentions=found, nearest=nearest)
        if answer.status == "refused" and names:
            held = [one for name in names[:_MOST_NAMES] if (one := find(name.lower())).total]
            return replace(answer, mentions=min(held, key=attrgetter("total"), default=None))
    return answer


def _may_be_keywords(typed: str, subject: str, names: Sequence[str]) -> bool:
    """Say whether a few bare words may ask for a fact. A name alone does not."""
    said = words(typed)
    return (
        typed == subject
        and len(said) > 1
        and not set(said) <= set(words(" ".join(names)))
        and typed != typed.title()
    )


def with_translation(answer: Answer, settings: Settings) -> Answer:
    """Add a translation of foreign quotes if `chat.gloss` is on. If that fails, the answer has none."""
    if not (settings.chat.gloss and settings.chat.model and answer.citations):
        return answer
    source, question = answer.citations[0].language, answer.read_as or answer.question
    if not source or may_be_in(question, source) or not (target := detect(question)):
        return answer
    from reticent.generation.gloss import checked_translation
    from reticent.models.rewording import translate

    quoted = " … ".join(readable(one.quote) for one in sorted(answer.citations, key=attrgetter("start")))
    try:
        return replace(answer, translation=checked_translation(translate(quoted, target, settings), quoted))
    except (ModelError, UsageError) as error:
        _log.warning("An answer is given without its translation. %s", error)
        return answer
