"""`reticent twins`."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from reticent.cli.options import Config, Json
from reticent.cli.output import emit, say

_PROBLEMS_SHOWN = 5


def twins(
    source: Annotated[Path, typer.Argument(metavar="PATH", help="Clean documents, or a SQuAD file.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the corpus.")],
    questions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Questions, if PATH holds none.")
    ] = None,
    error_rate: Annotated[
        float, typer.Option(metavar="R", help="The share of characters to misread.")
    ] = 0.05,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same corpus.")] = 0,
    learn_from: Annotated[
        tuple[Path, Path] | None,
        typer.Option(metavar="OCR CLEAN", help="Real twins whose confusions to copy."),
    ] = None,
    leave_out: Annotated[
        float,
        typer.Option(metavar="SHARE", help="Withhold documents, so that their questions have no answer."),
    ] = 0,
    scan: Annotated[
        bool, typer.Option("--scan", help="Print, wear and read the texts with Tesseract.")
    ] = False,
    wear: Annotated[float, typer.Option(metavar="W", help="With --scan: from 0, a fair copy, to 2.")] = 0.5,
    config: Config = None,
    json: Json = False,
) -> None:
    """Build a twin corpus from clean text, with simulated or real OCR errors."""
    from reticent.corpora.synthetic.building import build_twins
    from reticent.settings import given_settings

    built = build_twins(
        source,
        out,
        questions=questions,
        error_rate=error_rate,
        seed=seed,
        learn_from=learn_from,
        leave_out=leave_out,
        scan=scan,
        wear=wear,
        settings=given_settings(config),
    )
    if json:
        emit(asdict(built))
        return
    for problem in built.problems[:_PROBLEMS_SHOWN]:
        say(problem)
    if len(built.problems) > _PROBLEMS_SHOWN:
        say(f"{out / 'twins.json'} lists all {len(built.problems):,} such remarks.")
    say(f"Wrote {built.documents:,} twins to {out}, with {built.error_rate:.1%} of characters misread.")
    if built.questions:
        files = (f"--{name} {shlex.quote(str(out / name))}.jsonl" for name in ("ocr", "clean", "questions"))
        say(f"Of {built.questions:,} questions, {built.unanswerable:,} have no answer there. To evaluate:")
        say(f"  reticent evaluate {' '.join(files)} --out run")
