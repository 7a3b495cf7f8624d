"""`reticent serve`."""

from typing import Annotated

import typer

from reticent.cli.options import ArchivePath, Config, Model, Url, chosen_settings


def serve(
    archive: ArchivePath,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="The port to listen on. 0 takes any free one.")
    ] = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    url: Url = None,
    model: Model = None,
    config: Config = None,
) -> None:
    """Open the reading room, with its web pages and its API.

    The staff's pages exist only if the variable RETICENT_STAFF_TOKEN is set.
    """
    from reticent.archive import Archive
    from reticent.server import app

    with Archive(archive, chosen_settings(config, url, model)) as opened:
        app.serve(opened, host, port)
