"""`reticent search`."""

import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from reticent.cli import asking
from reticent.cli.display import show_hits
from reticent.cli.options import ArchivePath, Config, Json, Model, Url, chosen_settings
from reticent.cli.output import emit, printable, say
from reticent.records.evidence import MAX_HITS, Evidence
from reticent.runtime.errors import ModelError, UsageError

if TYPE_CHECKING:
    from reticent.corpora.questions import Question


def search(
    archive: ArchivePath,
    question: asking.OneQuestion = None,
    questions: asking.QuestionFile = None,
    k: Annotated[
        int, typer.Option("-k", metavar="N", min=1, max=MAX_HITS, help="How many passages to show.")
    ] = 5,
    explain: Annotated[
        bool, typer.Option("--explain", help="Say what found each hit, and why search stopped.")
    ] = False,
    date_from: asking.DateFrom = None,
    date_to: asking.DateTo = None,
    publication: asking.Publications = None,
    language: asking.Languages = None,
    url: Url = None,
    model: Model = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """List the passages that are most likely to answer a question."""
    from reticent.archive import Archive

    asked = asking.given_questions(question, questions)
    filters = asking.given_filters(date_from, date_to, publication, language)
    failed = False
    with Archive(archive, chosen_settings(config, url, model)) as opened:
        asking.warn_of_unknown_publications(opened, filters)

        def work(one: "Question") -> Evidence | str:
            try:
                return opened.search(one.question, k, filters)
            except (ModelError, UsageError) as error:
                return asking.error_message(one, error)

        for one, found in asking.each(asked, work, opened.settings.calls_at_once):
            if isinstance(found, str):
                failed = True
                print(printable(f"Error: {found}"), file=sys.stderr)
            if json:
                emit({"id": one.id} | _record(found, explain))
            elif isinstance(found, Evidence):
                if questions:
                    say(f"\n{one.id}: {one.question}")
                show_hits(found, explain=explain)
    raise typer.Exit(int(failed))


def _record(found: Evidence | str, explain: bool) -> dict[str, Any]:
    """Put the result of one search, or the message of its error, in the form that `--json` prints."""
    if isinstance(found, str):
        return {"hits": None, "error": found}
    hits = [hit.to_json() | ({"found_by": hit.found_by} if explain else {}) for hit in found.hits]
    record = {"hits": hits, "stopped": found.stopped, "rounds": found.rounds, "undated": found.undated}
    return record | ({"terms": dict(found.terms)} if explain else {})
