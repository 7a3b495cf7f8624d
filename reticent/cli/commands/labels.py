"""`reticent labels`."""

from pathlib import Path
from typing import Annotated

import typer

from reticent.cli.options import ArchivePath, Config, Json
from reticent.cli.output import emit, say
from reticent.core.errors import UsageError


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="For staff")(labels)


def labels(
    archive: ArchivePath,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the marks as a .jsonl file for calibrate.")
    ] = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """List the sample with its marks, or write them as a question file."""
    from reticent.archive import Archive
    from reticent.corpora.questions import write_questions
    from reticent.eval.labelling import Labelling

    if out and out.suffix.lower() != ".jsonl":
        raise UsageError(f"The question file is JSON Lines. Name it {out.stem}.jsonl.")
    with Archive(archive, config) as opened:
        labelling = Labelling(opened)
        sample, questions = labelling.labels(), labelling.questions()
    if out:
        if not questions:
            raise UsageError("No candidate is marked yet. Run `reticent sample`, then `reticent label`.")
        write_questions(out, questions)
        written = {"questions": len(questions), "out": str(out)}
        emit(written) if json else say(f"Wrote {out}. Questions: {len(questions):,}.")
        return
    for one in sample:
        if json:
            emit({"id": one.id, "question": one.question, "verdict": one.verdict, "answer": one.answer})
        else:
            say(f"{one.id}  {one.verdict or 'waiting':<8} {one.question}")
    if not sample and not json:
        say("The sample is empty. Draw one with `reticent sample`.")
