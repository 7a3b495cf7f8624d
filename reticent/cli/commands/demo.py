"""`reticent demo`."""

import shlex
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reticent.cli.options import Config, Model, Url, chosen_settings
from reticent.cli.output import say
from reticent.runtime.errors import ReticentError, UsageError

if TYPE_CHECKING:
    from reticent.eval.demo import Scene
    from reticent.ingest.rereading.running import RereadReport

_OUT = Path("reticent-demo")
_INTRODUCTION = (
    "The demo's newspapers are fiction in English, German and French, written by a language model. They were "
    "typeset, worn and read by Tesseract, so the OCR errors are real. Everything below is computed now."
)
_RECORDED = (
    "This is a recording, and no model is called. Claude replied to Reticent's own prompts about the demo's "
    "fictional newspapers, which it saw in batches. Search, the gate and the threshold run now."
)
_KINDS = {
    ("answered", True): "Right answers",
    ("refused", True): "Rightful refusals",
    ("refused", False): "Refusals of questions that have an answer",
    ("answered", False): "Wrong answers",
}
_NEXT = """
Ask this archive something else:
  reticent ask {archive} "Which boat won the cup at the regatta?"
  reticent demo --serve{out}
See what a capable language model makes of the same questions:
  reticent demo --recorded{out}

Use your own files (text, CSV, JSON Lines, PDF, ALTO, hOCR and more):
  reticent ingest my-archive path/to/files
  reticent ask my-archive "Your question?"
  reticent serve my-archive
With corrected text and labelled questions, find out why answers fail:
  reticent evaluate --ocr path/to/files --clean path/to/corrected --questions questions.csv --out run"""

_TITLES = {
    "en": "Demo: fictional newspapers",
    "de": "Demo: erfundene Zeitungen",
    "fr": "Démo : journaux fictifs",
}


def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for its archive and report.")] = _OUT,
    serve: Annotated[
        bool, typer.Option("--serve", help="Then open the reading room on its archive.")
    ] = False,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="The port for --serve.")] = 8000,
    url: Url = None,
    model: Model = None,
    recorded: Annotated[
        bool, typer.Option("--recorded", help="Play back a capable language model's replies instead.")
    ] = False,
    config: Config = None,
) -> None:
    """Try Reticent on a small fictional archive.

    It shows answers, refusals and an evaluation.
    """
    if recorded:
        if config or serve or url or model:
            raise UsageError(
                "The recording is of the default settings alone. Give no other option but --out."
            )
        return _replay(out)
    settings = chosen_settings(config, url, model)
    say(textwrap.fill(_INTRODUCTION, 100))
    from reticent.eval.demo import run_demo

    shown = run_demo(out, settings, meanwhile=_first, reread=_reread)
    for number, (title, scene) in enumerate(shown.scenes.items(), 1):
        _heading(f"{number}. {title}")
        _show(scene)
    cases = shown.evaluation.cases
    _heading(f"All {len(cases)} questions, from which those were picked")
    say(textwrap.fill(shown.evaluation.finding, 100))
    say(f"Report: {shown.evaluation.report.resolve()}")
    elsewhere = "" if out == _OUT else f" --out {shlex.quote(str(out))}"
    say(_NEXT.format(archive=shlex.quote(str(shown.archive)), out=elsewhere))
    if (errors := shown.evaluation.summary["errors"])["total"]:
        raise ReticentError(f"Steps that ended in an error: {errors['total']}. The first: {errors['first']}")
    if serve:
        from reticent.archive import Archive
        from reticent.server import app

        right = [case for case in cases if case["outcome"] == "right"]
        examples = {
            code: [case["question"] for case in right if case["language"] == code][:4] for code in _TITLES
        }
        dressed = settings.changed({"server.title": _TITLES, "server.examples": examples})
        say()
        with Archive(shown.archive, dressed) as archive:
            app.serve(archive, port=port)


def _replay(out: Path) -> None:
    """Play the recording back, and show the first question of each outcome."""
    from reticent.eval.demo import replay_demo

    say(textwrap.fill(_RECORDED, 100))
    played = replay_demo(out)
    if failed := [scene.answer.message for scene, _ in played if scene.answer.status == "error"]:
        raise ReticentError(f"Questions that ended in an error: {len(failed)}. The first: {failed[0]}")
    kinds = {(scene.answer.status, well): scene for scene, well in reversed(played)}
    for kind, title in _KINDS.items():
        if kind in kinds:
            count = sum((scene.answer.status, well) == kind for scene, well in played)
            _heading(f"{title}: {count} of {len(played)}. The first:")
            _show(kinds[kind])
    say("\nTo ask a live model, give `reticent ask` its --url and --model.")


def _first(scene: "Scene") -> None:
    """Show a first answer while the rest of the demo is still being computed."""
    _heading("A first answer")
    _show(scene)
    sys.stdout.flush()


def _reread(report: "RereadReport | None", scene: "Scene | None") -> None:
    """Show what reading the scans again changed, or say that it was left out."""
    if report is None:
        say("\nReading the scans again is left out, because Tesseract is not installed.")
    else:
        _heading("The same question, after reading the scans again")
        say(
            f"Tesseract read {report.pages} page images again, as `reticent reread` does. "
            f"Words changed: {report.changed_words}. Disputed: {report.disputed_words}."
        )
        for document, reason in report.failed:
            say(textwrap.fill(f"{document} was left as it was. {reason}", 100))
        _show(scene)
    say("\nNow every question is put to the old OCR text and to its clean twins. That takes a few minutes.")
    sys.stdout.flush()


def _heading(text: str) -> None:
    say(f"\n{text}\n{'─' * len(text)}")


def _show(scene: "Scene | None") -> None:
    """Print a question with its answer, and with the answer on the clean twins if there is one."""
    from reticent.cli.display import show_answer

    if scene is None:
        say("No question turned out this way with these settings.")
        return
    say(scene.question.question)
    show_answer(scene.answer)
    if scene.cured:
        say("\nThe same question, on the clean twins of the same pages:")
        show_answer(scene.cured)
