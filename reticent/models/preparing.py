"""Prepares the models that some settings use, on this machine or in a bundle for one without a network."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from reticent.models import revisions
from reticent.models.network import NOTICE, exported, load_network, resolve
from reticent.runtime.cores import core_count
from reticent.runtime.errors import UsageError
from reticent.settings import Settings, given_settings

_AT_ONCE = 3
"""How many models are exported at a time. An export takes about 2.5 GB of memory."""


def prepare(settings: Settings) -> list[Path]:
    """Download and export the models side by side, and return the folders of the exports.

    This is quicker than leaving it to their first use, which prepares them one by one.
    """
    networks = _networks(settings)
    with ThreadPoolExecutor(min(core_count() + 1, _AT_ONCE)) as pool:
        list(pool.map(revisions.pin, {name for _, name in networks}))
        if resolve(settings.models.runtime) != "int8":
            return []
        return list(pool.map(lambda network: exported(*network), networks))


def bundle_models(out: str | Path, settings: Settings | str | Path | None = None) -> list[str]:
    """Copy the models that `settings` use into the folder `out`, ready to run, and return their names.

    A machine without a network names that folder in RETICENT_MODELS. The bundle holds the int8 models, which
    run on any processor, unless the settings ask for fp32.
    """
    settings, out = given_settings(settings), Path(out)
    if out.is_file():
        raise UsageError(f"{out} is a file. Give a folder for the models.")
    exact, embedder = settings.models.runtime == "fp32", settings.models.embedder
    folders = [] if exact else prepare(settings.changed({"models.runtime": "int8"}))
    if not exact and load_network("embedding", embedder, "int8").facts["routed"]:
        folders.append(exported("query", embedder))
    encoders = list(dict.fromkeys(name for _, name in _networks(settings)))
    chats = settings.reading.reader == "local" or settings.expansion.rewordings or settings.chat.model
    local = [settings.chat.local_model] if chats and settings.chat_is_local else []
    out.mkdir(parents=True, exist_ok=True)
    for folder in folders:
        _copy(folder, out / folder.name)
    for name in *encoders, *local:
        if (pin := revisions.pin(name)).commit:
            revisions.record(name, pin, out)
            if exact or name in local:
                _copy(revisions.source(name), out / pin.weights)
    shutil.copyfile(NOTICE, out / NOTICE.name)
    return [*encoders, *local]


def _networks(settings: Settings) -> list[tuple[str, str]]:
    """List the kind and the name of each encoder that the settings use."""
    networks = [("embedding", settings.models.embedder), ("relevance", settings.models.reranker)]
    if settings.reading.reader == "quoting":
        networks += [("reading", settings.reading.encoder)]
        networks += [("spans", name) for name in settings.reading.span_models.values()]
    return list(
        dict.fromkeys(networks + [("tags", name) for name in filter(None, [settings.expansion.ner_model])])
    )


def _copy(folder: Path, target: Path) -> None:
    """Copy a folder whole or not at all, without its permissions, so that any user can read it."""
    if not target.exists():
        draft = shutil.copytree(
            folder, f"{target}.partial", copy_function=shutil.copyfile, dirs_exist_ok=True
        )
        Path(draft).rename(target)
