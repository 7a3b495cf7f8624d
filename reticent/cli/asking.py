"""What `ask`, `search`, `find` and `gather` share: their questions, their filters, and the loop over them."""

import sys
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from reticent.cli.output import printable
from reticent.records.evidence import Filters, checked_question
from reticent.runtime.cores import core_count
from reticent.runtime.errors import UsageError
from reticent.runtime.progress import progress

if TYPE_CHECKING:
    from reticent.archive import Archive
    from reticent.corpora.questions import Question

OneQuestion = Annotated[
    str | None, typer.Argument(metavar="[QUESTION]", help="The question, in quotation marks.")
]
QuestionFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Or many: a .txt file with one a line, or a table with `question`."),
]
DateFrom = Annotated[
    str | None, typer.Option("--from", metavar="DATE", help="Only documents of this date or later.")
]
DateTo = Annotated[
    str | None, typer.Option("--to", metavar="DATE", help="Only documents of this date or earlier.")
]
Publications = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="Only this publication. Repeatable.")
]
Languages = Annotated[list[str] | None, typer.Option(metavar="CODE", help="Only this language. Repeatable.")]

_Result = TypeVar("_Result")


def given_questions(question: str | None, file: Path | None) -> "list[Question]":
    """Return the one question that was typed, or those in the file. Exactly one of the two must be given."""
    from reticent.corpora.layouts.question_files import load_questions
    from reticent.corpora.questions import Question

    if file is not None and question is None:
        return load_questions(file)
    if question is not None and file is None:
        checked_question(question)
        return [Question("q1", question)]
    raise UsageError("After the archive's folder, give either a question or --questions FILE.")


def given_filters(
    first: str | None, last: str | None, publications: list[str] | None, languages: list[str] | None
) -> Filters:
    """Validate the options that limit a search, and return them as filters."""
    from reticent.index.filtering import checked

    return checked(Filters(first, last, tuple(publications or ()), tuple(languages or ()))) or Filters()


def warn_of_unknown_publications(archive: "Archive", filters: Filters) -> None:
    """Warn of each name that matches no document, since the empty result would look like a real one."""
    for name in filters.publications:
        if not archive.searched(Filters(publications=(name,))).documents:
            closest = get_close_matches(name, archive.statistics().publications, n=1, cutoff=0.4)
            hint = (
                f'Did you mean "{closest[0]}"?' if closest else "Give its whole name, as citations show it."
            )
            print(printable(f'No document is from the publication "{name}". {hint}'), file=sys.stderr)


def each(
    questions: "list[Question]", work: "Callable[[Question], _Result]", at_once: int | None = None
) -> "Iterator[tuple[Question, _Result]]":
    """Yield each question with the result of `work`, in order.

    Several questions run at once. A batch shows its progress, and then reports the tokens that it used.
    """
    from reticent.models.usage import metered

    if len(questions) == 1:
        yield questions[0], work(questions[0])
        return
    pool = ThreadPoolExecutor(at_once or min(core_count(), 4))
    try:
        with metered() as used, progress("Questions", len(questions)) as advance:
            for question, result in zip(questions, pool.map(work, questions), strict=True):
                yield question, result
                advance(1)
    finally:
        pool.shutdown(cancel_futures=True)
    report_tokens(used)


def error_message(question: "Question", error: Exception) -> str:
    """Say why a question failed, after its place in its file if it came from one."""
    return f"{question.place}: {error}".lstrip(": ")


def report_tokens(used: Mapping[str, int]) -> None:
    """Print on standard error how much a language model was used, if it was."""
    from reticent.models.usage import described

    if sentence := described(used):
        print(sentence, file=sys.stderr)
