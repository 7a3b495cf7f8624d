"""Arguments that several commands share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reticent.runtime.errors import UsageError

if TYPE_CHECKING:
    from reticent.settings import Settings

URL_VARIABLE, MODEL_VARIABLE = "RETICENT_CHAT_URL", "RETICENT_CHAT_MODEL"

ArchivePath = Annotated[Path, typer.Argument(metavar="ARCHIVE", help="The archive's folder.")]
Config = Annotated[
    str | None, typer.Option(metavar="FILE", help="A TOML file of settings, or a preset's name.")
]
Url = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS",
        help=f"Answer with a language model on this OpenAI-compatible server. Or set {URL_VARIABLE}.",
    ),
]
Model = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help=f"That model's name. Or set {MODEL_VARIABLE}. A key goes in RETICENT_CHAT_KEY."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON, one object a line.")]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler (needs the extra 'cluster')."),
]
Reader = Annotated[
    str | None,
    typer.Option(metavar="TARGET", help="Your reader: file.py:name, module:name or an HTTP address."),
]
Retriever = Annotated[
    str | None, typer.Option(metavar="TARGET", help="Your retriever: file.py:name or module:name.")
]
System = Annotated[
    str | None, typer.Option(metavar="TARGET", help="Your whole system: file.py:name or module:name.")
]
Judge = Annotated[
    str | None,
    typer.Option(
        metavar="TARGET",
        help="Your judge: file.py:name, chat (the model of --url and --model), a TOML file, or default.",
    ),
]
Risk = Annotated[
    float | None,
    typer.Option(metavar="R", help="Certify the threshold for this risk on the calibration split."),
]


def chosen_settings(config: str | None, url: str | None, model: str | None) -> "Settings":
    """Load the settings of `--config`, with the language model that the options or the environment name.

    The options overrule the file, and the file overrules the environment.
    """
    from reticent.settings import given_settings

    settings = given_settings(config)
    chat, local = settings.chat, settings.reading.reader == "local"
    if local and not url:
        return settings.changed({"chat.model": model or chat.model})
    if not (url or model) and settings.reading.reader != "chat" and _chooses_reader(config, settings):
        return settings
    url = url or chat.url or os.environ.get(URL_VARIABLE, "").strip()
    model = model or (None if local else chat.model) or os.environ.get(MODEL_VARIABLE, "").strip()
    if url and model:
        return settings.changed({"reading.reader": "chat", "chat.url": url, "chat.model": model})
    if not (url or model):
        return settings
    if url:
        raise UsageError(f"The server needs a model's name. Give --model, or set {MODEL_VARIABLE}.")
    raise UsageError(
        "The model needs a server's address. Give --url, such as http://127.0.0.1:11434/v1 for Ollama, "
        f"or set {URL_VARIABLE}."
    )


def _chooses_reader(config: str | None, settings: "Settings") -> bool:
    """Say whether the file or preset names a reader, or has a language model of its own for other work."""
    from reticent.settings import Settings, read_toml

    if settings.reading.reader != Settings().reading.reader or settings.chat.url or settings.chat.model:
        return True
    path = Path(config or "")
    return (
        path.is_file() and path.suffix.lower() != ".json" and "reader" in read_toml(path).get("reading", {})
    )
