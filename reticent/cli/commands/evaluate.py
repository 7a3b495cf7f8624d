"""`reticent evaluate`."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from reticent.cli.options import Config, Json, Scheduler
from reticent.cli.output import emit, printable, say


def register(app: typer.Typer) -> None:
    app.command()(evaluate)


def evaluate(
    ocr: Annotated[Path, Option(metavar="PATH", help="The OCR documents.")],
    questions: Annotated[Path, Option(metavar="FILE", help="Questions with their answers.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where the results go. A run in it resumes.")],
    clean: Annotated[Path | None, Option(metavar="PATH", help="The documents' clean twins.")] = None,
    split: Annotated[str | None, Option(metavar="NAME", help="Evaluate only this split.")] = None,
    risk: Annotated[
        float | None,
        Option(metavar="R", help="Certify the threshold for this risk on the calibration split."),
    ] = None,
    confidence: Annotated[float, Option(metavar="C", help="How sure that certificate must be.")] = 0.9,
    min_confidence: Annotated[float | None, Option(metavar="X", help="Use this threshold.")] = None,
    arms: Annotated[str | None, Option(metavar="A,B", help="Run only these arms, beside ocr.")] = None,
    sample: Annotated[
        int | None, Option(metavar="N", help="Take whole groups up to about N questions.")
    ] = None,
    probes: Annotated[str, Option(metavar="A,B", help="Also run these probes, or all.")] = "",
    probe_questions: Annotated[int, Option(metavar="N", help="The answerable questions to probe.")] = 40,
    seed: Annotated[int, Option(metavar="N", help="Decides samples, the placebo and probes.")] = 0,
    budget: Annotated[float | None, Option(metavar="SECONDS", help="Stop asking after this long.")] = None,
    token_budget: Annotated[
        int | None, Option(metavar="N", help="Stop after this many tokens of a language model.")
    ] = None,
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="The limit for a search or reading.")
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace a different run in that folder.")] = False,
    scheduler: Scheduler = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Replay questions on OCR text and its clean twins, and name the cause of each failure."""
    from reticent.eval import evaluation

    result = evaluation.evaluate(
        *(ocr, clean, questions, out),
        settings=config,
        split=split,
        risk=risk,
        confidence=confidence,
        min_confidence=min_confidence,
        arms=arms,
        sample=sample,
        probes=probes,
        probe_questions=probe_questions,
        seed=seed,
        budget=budget,
        token_budget=token_budget,
        timeout=timeout,
        scheduler=scheduler,
        overwrite=overwrite,
    )
    summary = result.summary
    if json:
        shown = ("finding", "warnings", "questions", "threshold", "arms", "causes", "source", "changes")
        emit({name: summary[name] for name in shown} | {"report": str(result.report)})
    else:
        say(f"{result.finding}\n{summary['threshold']['message']}")
        for arm in ("clean_reading", "clean"):
            if (row := summary["changes"].get(arm)) and row["refusals"]:
                cured = f"{row['refusals_cured']:,} of {row['refusals']:,}"
                say(f"The arm {arm} turns {cured} refusals of answerable questions into right answers.")
        say(f"Report: {result.report}")
    doubts = summary["problems"]
    for warning in [*summary["warnings"], *doubts[:3]]:
        print(printable(warning), file=sys.stderr)
    if len(doubts) > 3:
        print(f"summary.json lists all {len(doubts):,} doubts about the data.", file=sys.stderr)
    if not result.complete:
        raise typer.Exit(1)
