"""`reticent withdraw`."""

from reticent.cli.options import ArchivePath, Config, Json
from reticent.cli.output import emit, say
from reticent.cli.removing import Copies, Documents, name_copies


def withdraw(
    archive: ArchivePath,
    document: Documents,
    copies: Copies = False,
    config: Config = None,
    json: Json = False,
) -> None:
    """Take documents out of every answer, search, export, link and scan, until they are restored."""
    from reticent.archive import Archive
    from reticent.store.removal.withdrawals import Removing

    with Archive(archive, config) as opened:
        found = Removing(opened.store).remove("withdrawal", document, copies)
    for id, others in found.items():
        if json:
            emit({"document": id, "withdrawn": True, "copies": others})
        else:
            say(f"{id} is withdrawn.")
            name_copies(others, "withdrawn" if copies else None)
