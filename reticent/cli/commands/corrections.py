"""`reticent corrections`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from reticent.cli.options import ArchivePath, Config, Json
from reticent.cli.output import emit, say


def corrections(
    archive: ArchivePath,
    twins: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write ocr.jsonl and clean.jsonl here, for evaluate.")
    ] = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """List the corrections, or save the texts before and after them."""
    from reticent.archive import Archive
    from reticent.corpora.corrected import write_twins

    with Archive(archive, config) as opened:
        made = opened.corrections()
        count = write_twins(opened, twins) if twins else None
    if twins and json:
        emit({"twins": count, "ocr": str(twins / "ocr.jsonl"), "clean": str(twins / "clean.jsonl")})
    elif twins:
        say(f"Wrote {twins / 'ocr.jsonl'} and {twins / 'clean.jsonl'}. Documents with a twin: {count:,}.")
    elif json:
        for one in made:
            emit(asdict(one) | {"end": one.end})
    else:
        for one in made:
            say(f"{one.id}  {one.made[:10]}  {one.status}  {one.document}  {one.note}".rstrip())
            say(f"   - {' '.join(one.before.split())}\n   + {' '.join(one.after.split())}")
        if not made:
            say("There are no corrections.")
