"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ArchivePath = Annotated[Path, typer.Argument(metavar="ARCHIVE", help="The archive's folder.")]
Config = Annotated[
    str | None, typer.Option(metavar="FILE", help="A TOML file of settings, or a preset's name.")
]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON, one object a line.")]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler (needs the extra 'cluster')."),
]
Reader = Annotated[
    str | None,
    typer.Option(metavar="TARGET", help="Your reader: file.py:name, module:name or an HTTP address."),
]
Retriever = Annotated[
    str | None, typer.Option(metavar="TARGET", help="Your retriever: file.py:name or module:name.")
]
System = Annotated[
    str | None, typer.Option(metavar="TARGET", help="Your whole system: file.py:name or module:name.")
]
Risk = Annotated[
    float | None,
    typer.Option(metavar="R", help="Certify the threshold for this risk on the calibration split."),
]
