"""`reticent fit`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

from reticent.cli.options import Config, Json, Model, Url, chosen_settings
from reticent.cli.output import emit, say


def fit(
    ocr: Annotated[Path, Option(metavar="PATH", help="The documents.")],
    questions: Annotated[Path, Option(metavar="FILE", help="Questions with their answers and evidence.")],
    out: Annotated[Path, Option(metavar="FILE.json", help="Where to write the profile.")],
    clean: Annotated[
        Path | None, Option(metavar="PATH", help="The twins that evidence offsets count in.")
    ] = None,
    url: Url = None,
    model: Model = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Fit search and confidence to the models that --config names, and write a profile."""
    from reticent.fitting import fit as fitting

    result = fitting.fit(ocr, clean, questions, out, settings=chosen_settings(config, url, model))
    if json:
        return emit(result | {"out": str(out)})
    say(f"Fitted {', '.join(result['steps'])} on {result['questions']:,} questions.")
    if result["roc_area"] is not None:
        say(f"The confidence has a cross-validated ROC area of {result['roc_area']:.2f}.")
    say(f"Use it with --config {shlex.quote(str(out))}, and calibrate on other questions.")
