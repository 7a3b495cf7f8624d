"""What readers score on the clean gold passages of a sample of newspaper `test` questions, with no threshold.

python -m benchmarks.language_models [DATA] [--questions N] [--readers NAME ...]

The `llama.cpp` readers need the server of `scripts/llama_server.py`.
"""

import argparse
import os
import random
from pathlib import Path
from typing import Any

from reticent.core.settings import Settings
from reticent.corpora.twins import load_corpus
from reticent.eval.probes.probing import Probing
from reticent.eval.systems.system import Reticent

_LANGUAGES = "en", "de", "fr"
_SERVED = {"url": os.environ.get("RETICENT_TEST_CHAT_URL"), "model": "HuggingFaceTB/SmolLM2-135M-Instruct"}
_READERS: dict[str, tuple[str, dict[str, Any]]] = {
    "quoting": ("quoting", {}),
    "flan-t5-small": ("local", {"model": "google/flan-t5-small"}),
    "flan-t5-base": ("local", {"model": "google/flan-t5-base"}),
    "llama.cpp-json": ("chat", _SERVED | {"format": "json"}),
    "llama.cpp-short": ("chat", _SERVED | {"format": "short"}),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--questions", type=int, default=30, help="for each language")
    parser.add_argument("--readers", nargs="+", choices=_READERS, default=list(_READERS)[:3])
    arguments = parser.parse_args()

    corpus = load_corpus(
        *(arguments.data / f"newspapers/{part}.jsonl" for part in ("ocr", "clean", "questions"))
    )
    pool = [question for question in corpus.questions if question.split == "test" and question.evidence]
    random.Random(0).shuffle(pool)
    by_language = {
        code: [one for one in pool if corpus.clean[one.evidence[0].document].language == code][
            : arguments.questions
        ]
        for code in _LANGUAGES
    }
    sample = [question for questions in by_language.values() for question in questions]

    columns = ["Reader", "Questions", "Right", *_LANGUAGES, "Wrong", "Declined", "Ungrounded", "Error"]
    print(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    for name in arguments.readers:
        reader, chat = _READERS[name]
        settings = Settings().changed({"reading.reader": reader, "chat": chat | {"max_tokens": 160}})
        probing = Probing(Reticent(settings), corpus, sample, threshold=0, seed=0)
        outcomes = probing.read(probing.items)
        done = [one for one in outcomes.values() if not one.error]
        counts = [
            len(outcomes),
            sum(one.right for one in done),
            *(sum(outcomes[one.id].right for one in questions) for questions in by_language.values()),
            sum(not one.refused and not one.right for one in done),
            sum(one.refused and not one.ungrounded for one in done),
            sum(one.refused and one.ungrounded for one in done),
            len(outcomes) - len(done),
        ]
        print(f"| {name} | {' | '.join(map(str, counts))} |", flush=True)


if __name__ == "__main__":
    main()
