"""`reticent check`."""

from dataclasses import asdict
from typing import Annotated

import typer

from reticent.cli.options import ArchivePath, Config, Json
from reticent.cli.output import emit, say


def check(
    archive: ArchivePath,
    repair: Annotated[bool, typer.Option(help="Rebuild what is damaged, or stop at the first fault.")] = True,
    config: Config = None,
    json: Json = False,
) -> None:
    """Verify an archive, and rebuild what is damaged."""
    from reticent.archive import Archive

    with Archive(archive, config) as opened:
        report = opened.check(repair=repair)
    if json:
        emit(asdict(report))
    else:
        for problem in report.problems:
            say(problem)
        if report.sound:
            say("Repaired. The archive is sound." if report.problems else "The archive is sound.")
        else:
            say("The archive is not sound." + ("" if repair else " Run this again without --no-repair."))
    raise typer.Exit(0 if report.sound else 1)
