"""`reticent corpus`."""

import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from reticent.cli.options import Json
from reticent.cli.output import emit, say


def corpus(
    name: Annotated[str, typer.Argument(metavar="NAME", help="newspapers")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the corpus.")],
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="FOLDER", help="A copy of its sources, or a mirror's address."),
    ] = None,
    json: Json = False,
) -> None:
    """Download a public benchmark: real OCR, its clean twins, and model-written questions."""
    from reticent.corpora.newspapers.benchmark import build_corpus

    built = build_corpus(name, out, source=source)
    if json:
        print(built.licences, file=sys.stderr)
        return emit(asdict(built))
    counts = ", ".join(f"{count:,} in {file}" for file, count in built.questions.items())
    ocr, clean, asked = (shlex.quote(str(out / f"{file}.jsonl")) for file in ("ocr", "clean", "natural"))
    say(f"{built.licences}\nWrote {built.documents:,} twins to {out}. Questions: {counts}. To evaluate:")
    say(f"  reticent evaluate --ocr {ocr} --clean {clean} --questions {asked} --split test --out run")
