"""`reticent mcp`."""

from reticent.cli.options import ArchivePath, Config, Model, Url, chosen_settings


def mcp(archive: ArchivePath, url: Url = None, model: Model = None, config: Config = None) -> None:
    """Let an AI assistant use the archive.

    It speaks the Model Context Protocol on standard input and output.
    """
    from reticent.archive import Archive
    from reticent.server.assistants import serve_assistants

    with Archive(archive, chosen_settings(config, url, model)) as opened:
        serve_assistants(opened)
