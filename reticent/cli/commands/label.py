"""`reticent label`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from reticent.cli.options import ArchivePath, Config, Json, Model, Url, chosen_settings
from reticent.cli.output import emit, say
from reticent.records.answers import Answer
from reticent.runtime.errors import UsageError

if TYPE_CHECKING:
    from reticent.calibration.labelling import Labelling, Verdict

_KEYS: "dict[str, Verdict]" = {"r": "right", "w": "wrong", "s": "skipped"}


def label(
    archive: ArchivePath,
    id: Annotated[str | None, typer.Argument(metavar="[ID]", help="One question of the sample.")] = None,
    verdict: Annotated[
        str | None, typer.Argument(metavar="[VERDICT]", help="right, wrong or skipped.")
    ] = None,
    answer: Annotated[str | None, typer.Option(metavar="WORDS", help="With wrong: the true answer.")] = None,
    document: Annotated[str | None, typer.Option(metavar="ID", help="The true answer's document.")] = None,
    url: Url = None,
    model: Model = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Mark the answers to the sample as right or wrong.

    Without an id, it goes through all that wait. With --json, it only shows them.
    """
    from reticent.archive import Archive
    from reticent.calibration.labelling import Labelling

    if verdict is None and (answer or document):
        raise UsageError("--answer and --document go with a question's id and the verdict wrong. Add those.")
    with Archive(archive, chosen_settings(config, url, model)) as opened:
        labelling = Labelling(opened)
        if id and verdict:
            candidate = labelling.attempt(id).candidate
            labelling.mark(id, verdict, candidate, answer=answer, document=document)  # type: ignore[arg-type]
            emit({"id": id, "verdict": verdict}) if json else say(f"{id} is marked {verdict}.")
            return
        stamps = labelling.stamps()
        for one in [id] if id else labelling.waiting():
            if labelling.stamps().get(one) != stamps.get(one):
                continue  # Someone else has marked it meanwhile.
            attempt = labelling.attempt(one)
            if json:
                found = attempt.candidate and asdict(attempt.candidate)
                emit({"id": one, "question": attempt.question, "candidate": found})
            elif not _judge(labelling, one, attempt, stamps[one]):
                break
        if not json:
            say(f"\nWaiting: {len(labelling.waiting()):,}. `reticent calibrate` uses the marks.")


def _judge(labelling: "Labelling", id: str, attempt: Answer, seen: str) -> bool:
    """Ask for a verdict on one answer and store it. Return False if the user quits.

    The confidence is not shown, because it would sway the verdict.
    """
    from reticent.calibration.labelling import MarkedMeanwhile

    candidate = attempt.candidate
    say(f"\n{attempt.question}\n  Candidate: {' '.join(candidate.answer.split()) if candidate else 'none'}")
    for cited in candidate.citations if candidate else attempt.nearest:
        say(f"  {cited.document}: {' '.join(cited.quote.split())}")
    while (key := typer.prompt("[r]ight, [w]rong, [s]kip or [q]uit").strip().lower()[:1]) != "q":
        if key not in _KEYS:
            say("Type r, w, s or q.")
            continue
        answer = _optional("The true answer, as it stands in the text") if key == "w" else ""
        document = answer and _optional("Its document's id")
        try:
            labelling.mark(id, _KEYS[key], candidate, answer=answer or None, document=document, seen=seen)
            return True
        except MarkedMeanwhile as error:
            theirs, seen = labelling.earlier(id), labelling.stamps()[id]
            say(f"{error}\n  Their mark: {theirs.verdict or 'none'} {theirs.answer or ''}".rstrip())
        except UsageError as error:
            say(str(error))
    return False


def _optional(prompt: str) -> str:
    return str(typer.prompt(f"{prompt} (or nothing)", default="", show_default=False)).strip()
