"""`reticent find`."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Exit, Option

from reticent.cli import asking
from reticent.cli.display import show_mentions
from reticent.cli.options import ArchivePath, Config, Json
from reticent.cli.output import emit, say
from reticent.runtime.errors import InputError, UsageError
from reticent.runtime.files import write_atomically


def find(
    archive: ArchivePath,
    query: Annotated[
        str | None,
        Argument(metavar="[QUERY]", help='Words or "phrases", with OR, NOT, prefix*, wom?n or NEAR/5.'),
    ] = None,
    queries: Annotated[
        Path | None, Option(metavar="FILE", help="Or many: a table with `id` and `query`.")
    ] = None,
    exact: Annotated[bool, Option("--exact", help="Take no other spellings.")] = False,
    without: Annotated[
        list[str] | None, Option(metavar="SPELLING", help="Leave out this spelling. Repeatable.")
    ] = None,
    also: Annotated[
        list[str] | None, Option(metavar="SPELLING", help="Find this spelling too. Repeatable.")
    ] = None,
    sort: Annotated[Literal["relevance", "date"], Option(help="The order of the documents.")] = "relevance",
    limit: Annotated[int, Option(metavar="N", min=0, help="Documents to show.")] = 20,
    offset: Annotated[int, Option(metavar="N", min=0, help="Documents to skip.")] = 0,
    contexts: Annotated[
        int | None, Option(metavar="N", min=0, help="Occurrences to show of each document.")
    ] = None,
    count_all: Annotated[bool, Option("--count-all", help="Read and count a result of any size.")] = False,
    save: Annotated[
        Path | None, Option(metavar="FILE", help="Save the whole result as .csv, .json or .ris.")
    ] = None,
    date_from: asking.DateFrom = None,
    date_to: asking.DateTo = None,
    publication: asking.Publications = None,
    language: asking.Languages = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Show and count every place where some words stand.

    Likely misreadings and other spellings of the words are found too.
    """
    from reticent.archive import Archive
    from reticent.retrieval.finding.find import Finder
    from reticent.text.bibliography import MEDIA_TYPES, saved_mentions

    if (query is None) == (queries is None):
        raise UsageError("Give either a query or --queries FILE.")
    if save and (queries or save.suffix.lower()[1:] not in MEDIA_TYPES):
        raise UsageError("--save takes one query, and a file that ends in .csv, .json or .ris.")
    filters, failed = asking.given_filters(date_from, date_to, publication, language), False
    options: dict[str, Any] = {
        "exact": exact,
        "without": without or (),
        "also": also or (),
        "count_all": count_all,
    }
    with Archive(archive, config) as opened:
        asking.warn_of_unknown_publications(opened, filters)
        home = opened.settings.server.public_url or ""
        for place, id, text in _read(queries) if queries else [("", "q1", query or "")]:
            try:
                finder = Finder(opened.index, text, filters, **options)
                found = finder.page(sort, limit, offset, contexts, home)
            except UsageError as error:
                if not queries:
                    raise
                failed = True
                emit({"id": id, "error": f"{place}: {error}"}) if json else say(f"Error: {place}: {error}")
                continue
            if save:
                form, name = save.suffix.lower()[1:], archive.resolve().name
                pieces = saved_mentions(form, found, finder.mentions(sort, home), name, home)
                write_atomically(save, (piece.encode(errors="replace") for piece in pieces))
            emit({"id": id} | found.to_json()) if json else show_mentions(found, offset)
    raise Exit(int(failed))


def _read(path: Path) -> list[tuple[str, Any, str]]:
    """Return each query of a table with its place in the file and its id."""
    from reticent.ingest.tables import read_rows

    if not (rows := list(read_rows(path, ("query",)))):
        raise InputError(f"{path} holds no queries. Give one in each row below the header.")
    for place, row in rows:
        if not isinstance(row.get("query"), str | int):
            raise InputError(f'{place} has no "query". Give one, as text.')
    return [
        (place, str(row.get("id", f"q{at}")), str(row["query"])) for at, (place, row) in enumerate(rows, 1)
    ]
