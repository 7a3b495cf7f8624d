"""`reticent draft`."""

from pathlib import Path
from typing import Annotated

import typer

from reticent.cli.options import ArchivePath, Config, Json, Model, Url, chosen_settings
from reticent.cli.output import emit, say
from reticent.runtime.errors import ReticentError, UsageError


def draft(
    archive: ArchivePath,
    count: Annotated[
        int, typer.Option(metavar="N", min=0, help="How many more to draft. 0 drafts none.")
    ] = 50,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed draws the same passages.")] = 0,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the drafts as a .jsonl file.")
    ] = None,
    accepted: Annotated[
        bool, typer.Option("--accepted", help="Write only those that staff accepted.")
    ] = False,
    url: Url = None,
    model: Model = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Have a language model draft questions for staff to review.

    Each comes with its answer, and with a similar question that has none.
    """
    from reticent.archive import Archive
    from reticent.calibration.drafting import Drafting

    if out and out.suffix.lower() != ".jsonl":
        raise UsageError(f"The question file is JSON Lines. Name it {out.stem}.jsonl.")
    with Archive(archive, chosen_settings(config, url, model)) as opened:
        drafting = Drafting(opened)
        outcomes = drafting.write(count, seed) if count else {"drafted": 0}
        drafted = outcomes.pop("drafted")
        rejected = ", ".join(f"{why} ({number})" for why, number in outcomes.items())
        if count and not drafted:
            raise ReticentError(
                f"No draft passed the checks: {rejected}. Use a more capable model."
                if outcomes
                else "No passage is left that is long enough to draft from. Ingest more."
            )
        written = drafting.save(out, accepted=accepted) if out else 0
        waiting = sum(one.status == "waiting" for one in drafting.drafts())
    if json:
        return emit({"drafted": drafted, "rejected": outcomes, "waiting": waiting, "written": written})
    say(
        f"Model-written questions, each with a near miss: {drafted:,}."
        + f" Rejected: {rejected}." * bool(rejected)
    )
    say(f"Waiting for review in the staff pages, under Marking: {waiting:,}.")
    if out:
        say(f"Wrote {out}. Questions: {written:,}.")
