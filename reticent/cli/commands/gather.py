"""`reticent gather`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from reticent.cli import asking
from reticent.cli.display import show_gathering
from reticent.cli.options import ArchivePath, Config, Json, Model, Url, chosen_settings
from reticent.cli.output import emit, say
from reticent.records.gathering import BUDGET, LEAST_BUDGET, MAX_BUDGET
from reticent.runtime.errors import ModelError, UsageError


def gather(
    archive: ArchivePath,
    request: Annotated[
        str | None,
        Argument(metavar="[REQUEST]", help='As in "Which ships arrived?" or "everything on the Alma".'),
    ] = None,
    questions: asking.QuestionFile = None,
    limit: Annotated[int | None, Option(metavar="N", min=1, help="Give only the N likeliest rows.")] = None,
    budget: Annotated[
        int, Option(metavar="N", min=LEAST_BUDGET, max=MAX_BUDGET, help="Read about N characters at most.")
    ] = BUDGET,
    save: Annotated[
        Path | None, Option(metavar="FILE", help="Save the result as .csv, .ris, .json or .html.")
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
    """Gather the items of a list, or all that is said of a subject."""
    from reticent.archive import Archive
    from reticent.models.usage import metered
    from reticent.server.dossier import form_of, save_gathering

    asked = asking.given_questions(request, questions)
    if save and form_of(save) and (questions or not save.parent.is_dir()):
        raise UsageError("--save takes one request, and a file in a folder that exists.")
    filters, failed = asking.given_filters(date_from, date_to, publication, language), False
    with Archive(archive, chosen_settings(config, url, model)) as opened, metered() as used:
        asking.warn_of_unknown_publications(opened, filters)
        for one in asked:
            if questions and not json:
                say(f"\n{one.id}: {one.question}")
            try:
                found = opened.gather(one.question, filters=filters, limit=limit, budget=budget, id=one.id)
            except (ModelError, UsageError) as error:
                if isinstance(error, UsageError) and not questions:
                    raise
                failed, message = True, asking.error_message(one, error)
                failure = {"id": one.id, "status": "error", "question": one.question, "message": message}
                emit(failure) if json else say(f"Error: {message}")
                continue
            emit(found.to_json()) if json else show_gathering(found)
            if save:
                save_gathering(found, save, archive.resolve().name)
    asking.report_tokens(used)
    raise Exit(int(failed))
