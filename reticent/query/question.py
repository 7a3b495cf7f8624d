"""A question, worked out once for both search and reading."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from reticent.query import entities
from reticent.query.preamble import focused
from reticent.query.requests import has_several_answers
from reticent.records.evidence import checked_question
from reticent.text.language import detect
from reticent.text.views import words


@dataclass(frozen=True)
class ParsedQuestion:
    """What is asked, with its words, language, names and dates. Each is worked out on first use."""

    text: str
    shortened: bool = False
    """Whether `text` is only the part of a long message that asks something."""

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Its words in their order, folded."""
        return tuple(words(self.text))

    @cached_property
    def language(self) -> str | None:
        return detect(self.text)

    @cached_property
    def names(self) -> list[str]:
        """The folded words that begin with a capital or a digit."""
        return entities.names(self.text)

    @cached_property
    def years(self) -> list[int]:
        return entities.years(self.text)

    @cached_property
    def months(self) -> list[int]:
        return entities.months(self.text, self.language)

    @cached_property
    def has_several_answers(self) -> bool:
        return has_several_answers(self.text)


@lru_cache(maxsize=64)
def parse_question(typed: str) -> ParsedQuestion:
    """Check what was typed, and take the part of it that asks. An unusable question raises `UsageError`.

    Search and reading can be called apart, so each calls this. The cache gives both the same record.
    """
    whole = checked_question(typed)
    asked = focused(whole)
    return ParsedQuestion(asked, shortened=asked != whole)
