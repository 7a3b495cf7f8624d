"""`reticent export`."""

from reticent.cli.options import ArchivePath, Config, Json
from reticent.cli.output import emit


def export(archive: ArchivePath, config: Config = None, json: Json = False) -> None:
    """Print every document as a line of JSON.

    Corrections are applied, and removed text is left out.
    """
    from reticent.archive import Archive
    from reticent.store.export import exported

    with Archive(archive, config) as opened:
        for document in opened.documents():
            emit(exported(document))
