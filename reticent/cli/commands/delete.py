"""`reticent delete`."""

from reticent.cli.options import ArchivePath, Config, Json
from reticent.cli.output import emit, say
from reticent.cli.removing import Copies, Documents, Yes, confirm, name_copies


def delete(
    archive: ArchivePath,
    document: Documents,
    yes: Yes = False,
    copies: Copies = False,
    config: Config = None,
    json: Json = False,
) -> None:
    """Erase documents for good: every version, correction, mark and index entry. This empties the cache."""
    from reticent.archive import Archive
    from reticent.index.erasing import erased_afterwards
    from reticent.store.removal.withdrawals import Removing

    with Archive(archive, config) as opened:
        which = f'"{document[0]}"' if len(document) == 1 else f"{len(document):,} documents"
        confirm(
            yes,
            f"Erase {which} for good?",
            "A deletion cannot be undone. Add --yes, or use `reticent withdraw` instead.",
        )
        with erased_afterwards(opened.store):
            found = Removing(opened.store).remove("deletion", document, copies)
    for id, others in found.items():
        if json:
            emit({"document": id, "deleted": True, "copies": others})
        else:
            say(f"{id} is erased from {archive}.")
            name_copies(others, "erased" if copies else None)
    if not json:
        say("The cache is emptied. Source files and backups are not touched.")
