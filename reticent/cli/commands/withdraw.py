"""`reticent withdraw`."""

from reticent.cli.options import ArchivePath, Config, Json
from reticent.cli.removing import Copies, Documents, report_removed


def withdraw(
    archive: ArchivePath,
    document: Documents,
    copies: Copies = False,
    config: Config = None,
    json: Json = False,
) -> None:
    """Hide documents from readers until you restore them.

    They leave every answer, search, export, link and scan.
    """
    from reticent.archive import Archive

    with Archive(archive, config) as opened:
        found = opened.remove(document, erase=False, copies=copies)
    report_removed(found, erased=False, copies=copies, json=json)
