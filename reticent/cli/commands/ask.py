"""`reticent ask`."""

import shlex
from typing import TYPE_CHECKING, Annotated

import typer

from reticent.cli import asking
from reticent.cli.display import show_answer
from reticent.cli.options import ArchivePath, Config, Json, Model, Url, chosen_settings
from reticent.cli.output import emit, say
from reticent.query.requests import is_for_gathering
from reticent.records.answers import Answer
from reticent.runtime.errors import UsageError

if TYPE_CHECKING:
    from reticent.corpora.questions import Question


def ask(
    archive: ArchivePath,
    question: asking.OneQuestion = None,
    questions: asking.QuestionFile = None,
    min_confidence: Annotated[
        float | None,
        typer.Option(metavar="X", help="Use this threshold, from 0 to 1, not the calibrated one."),
    ] = None,
    date_from: asking.DateFrom = None,
    date_to: asking.DateTo = None,
    publication: asking.Publications = None,
    language: asking.Languages = None,
    url: Url = None,
    model: Model = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Answer a question with a quote, or refuse and say why."""
    from reticent.archive import Archive

    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise UsageError(f"--min-confidence {min_confidence} is not possible. Give a number from 0 to 1.")
    asked = asking.given_questions(question, questions)
    filters = asking.given_filters(date_from, date_to, publication, language)
    failed = False
    with Archive(archive, chosen_settings(config, url, model)) as opened:
        asking.warn_of_unknown_publications(opened, filters)

        def work(one: "Question") -> Answer:
            try:
                return opened.ask(one.question, filters=filters, min_confidence=min_confidence, id=one.id)
            except UsageError as error:
                return Answer(one.question, "error", one.id, message=asking.error_message(one, error))

        for one, answer in asking.each(asked, work, opened.settings.calls_at_once):
            failed |= answer.status == "error"
            if json:
                emit(answer.to_json())
                continue
            if questions:
                say(f"\n{one.id}: {one.question}")
            show_answer(answer)
            if answer.status != "error" and is_for_gathering(answer.read_as or one.question):
                command = shlex.join(["reticent", "gather", str(archive), one.question])
                say(f"That may have many answers. To gather them: {command}")
    raise typer.Exit(int(failed))
