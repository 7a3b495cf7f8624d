"""`reticent delete`."""

from reticent.cli.options import ArchivePath, Config, Json
from reticent.cli.output import say
from reticent.cli.removing import Copies, Documents, Yes, confirm, report_removed


def delete(
    archive: ArchivePath,
    document: Documents,
    yes: Yes = False,
    copies: Copies = False,
    config: Config = None,
    json: Json = False,
) -> None:
    """Erase documents for good.

    Every version, correction, mark and index entry goes. The cache is emptied.
    """
    from reticent.archive import Archive

    with Archive(archive, config) as opened:
        which = f'"{document[0]}"' if len(document) == 1 else f"{len(document):,} documents"
        refusal = "A deletion cannot be undone. Add --yes, or use `reticent withdraw` instead."
        confirm(yes, f"Erase {which} for good?", refusal)
        found = opened.remove(document, erase=True, copies=copies)
    report_removed(found, erased=True, copies=copies, json=json)
    if not json:
        say("The cache is emptied. Source files and backups are not touched.")
