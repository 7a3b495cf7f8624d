"""`reticent evaluate`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from reticent.cli.asking import report_tokens
from reticent.cli.options import (
    Config,
    Json,
    Judge,
    Model,
    Reader,
    Retriever,
    Risk,
    Scheduler,
    System,
    Url,
    chosen_settings,
)
from reticent.cli.output import emit, printable, say
from reticent.runtime.errors import UsageError

_WRITTEN = (
    "Wrote {requests:,} requests; --arms makes them fewer. Have each one answered, and run this again with "
    "--replies in place of --requests."
)
_ESTIMATE = (
    "{questions:,} questions take {searches:,} searches and at most {calls:,} calls to the reader, with up "
    "to {tokens:,} tokens of questions and passages. Reticent's own part takes roughly {seconds:,} "
    "seconds if nothing is cached. The time of your own reader or system is not counted, nor are probes."
)


def evaluate(
    ocr: Annotated[Path, Option(metavar="PATH", help="The OCR documents.")],
    questions: Annotated[Path, Option(metavar="FILE", help="Questions with their answers.")],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where the results go. A run in it resumes.")
    ] = None,
    clean: Annotated[Path | None, Option(metavar="PATH", help="The documents' clean twins.")] = None,
    corrected: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="A corrected or rescanned text, as an arm. Repeatable."),
    ] = None,
    split: Annotated[str | None, Option(metavar="NAME", help="Evaluate only this split.")] = None,
    risk: Risk = None,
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
    reader: Reader = None,
    retriever: Retriever = None,
    system: System = None,
    judge: Judge = None,
    repeats: Annotated[int, Option(metavar="N", help="Ask everything N times, with a seed for each.")] = 1,
    concurrency: Annotated[
        int | None,
        Option(metavar="N", help="Questions put to a chat server, your reader or your system at a time."),
    ] = None,
    requests: Annotated[
        Path | None, Option(metavar="FILE", help="Only write what a reader would be asked.")
    ] = None,
    openai: Annotated[
        str | None,
        Option(metavar="MODEL", help="Write those requests in OpenAI's batch format, for this model."),
    ] = None,
    replies: Annotated[
        Path | None, Option(metavar="FILE", help="Take the replies to those requests from here.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only estimate the calls, tokens and time.")] = False,
    scheduler: Scheduler = None,
    url: Url = None,
    model: Model = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Replay questions on OCR text and its clean twins, and name the cause of each failure."""
    options: dict[str, Any] = dict(locals(), settings=chosen_settings(config, url, model))
    for name in ("url", "model", "config", "json", "out", "requests", "openai", "replies", "dry_run"):
        del options[name]
    from reticent.eval.runs import evaluation, preview

    if requests and (replies or dry_run):
        raise UsageError("--requests only writes a file. Leave out --replies and --dry-run.")
    if openai and not requests:
        raise UsageError("--openai is a format for requests. Give --requests FILE with it.")
    if requests or dry_run:
        with redirect_stdout(sys.stderr):
            if requests:
                counts = {"requests": preview.write_requests(file=requests, openai=openai, **options)}
            else:
                counts = preview.plan_evaluation(**options)
        return emit(counts) if json else say((_WRITTEN if requests else _ESTIMATE).format(**counts))
    if out is None:
        raise UsageError("Give --out, the folder for the results.")
    # What an outside system prints must not mix with the results.
    with redirect_stdout(sys.stderr):
        result = evaluation.evaluate(out=out, replies=replies, **options)
    summary = result.summary
    if json:
        shown = (
            "finding warnings questions threshold arms causes source reread changes corrected judge repeats"
        )
        emit({name: summary[name] for name in shown.split()} | {"report": str(result.report)})
    else:
        say(f"{result.finding}\n{summary['threshold']['message']}\n{summary['judge']['message']}")
        for arm in ("clean_reading", "clean"):
            if (row := summary["changes"].get(arm)) and row["refusals"]:
                cured = f"{row['refusals_cured']:,} of {row['refusals']:,}"
                say(f"The arm {arm} turns {cured} refusals of answerable questions into right answers.")
        for row in summary["corrected"].values():
            say(row["finding"])
        say(f"Report: {result.report}")
    report_tokens(result.manifest["tokens"])
    doubts = summary["problems"]
    for warning in [*summary["warnings"], *doubts[:3]]:
        print(printable(warning), file=sys.stderr)
    if len(doubts) > 3:
        print(f"summary.json lists all {len(doubts):,} doubts about the data.", file=sys.stderr)
    if not result.complete:
        raise typer.Exit(1)
