"""`reticent mcp`."""

from reticent.cli.options import ArchivePath, Config


def mcp(archive: ArchivePath, config: Config = None) -> None:
    """Let an assistant ask, find and read, by the Model Context Protocol on standard input and output."""
    from reticent.archive import Archive
    from reticent.server.assistants import serve_assistants

    with Archive(archive, config) as opened:
        serve_assistants(opened)
