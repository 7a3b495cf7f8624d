"""Reticent's own processor time for a question to a language model, beside that of `search`.

python -m benchmarks.own_time DATA

The model is the recording, which replies at once. No model call is cached.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from unittest import mock

from benchmarks.recorded import RECORDING
from reticent import Settings
from reticent.corpora.working import working_archive
from reticent.eval.systems.recording import Recording, playing
from scripts.corpora import corpus

QUESTIONS = 30


def seconds(step: Callable[[str], object], questions: list[str]) -> float:
    """Measure the processor time of a step over all the questions, with the cache of model calls off."""

    def uncached(name: str, keys: list[str], compute: Callable) -> list[bytes]:
        return compute(list(range(len(keys))))

    with mock.patch("reticent.models.cache.through", uncached):
        began = time.process_time()
        for question in questions:
            step(question)
        return time.process_time() - began


def main(data: str) -> None:
    loaded = corpus(Path(data), "pages")
    questions = [one.question for one in loaded.questions if one.split == "test"][:QUESTIONS]
    with (
        playing(Recording(RECORDING), Settings()) as settings,
        working_archive(loaded.ocr.values(), settings) as archive,
    ):
        seconds(archive.ask, questions[:5])  # This loads the models and the word lists.
        # In turns, so that a change in the machine's load falls on both.
        pairs = [(seconds(archive.ask, [one]), seconds(archive.search, [one])) for one in questions]
    asking, searching = map(sum, zip(*pairs, strict=True))
    print(f"{asking / searching:.2f} times that of search")


if __name__ == "__main__":
    main(*sys.argv[1:])
