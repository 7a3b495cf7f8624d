"""Fits the built-in profile on the `train` questions of the evaluation data.

python -m scripts.fit_profile DATA [STEP ...]

It is `reticent fit` over several corpora at once. Without steps, it fits all, which takes half an hour.
The step `fast` then fits the reading weights of the preset of that name.
"""

import json
import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from reticent.core.fitted import SEARCH_STEPS
from reticent.core.settings import Settings
from reticent.core.settings.profile import BUILT_IN
from reticent.corpora.twins import load_corpus
from reticent.corpora.working import working_archive
from reticent.eval.fitting.examples import Example
from reticent.eval.fitting.fit import draft, fit_steps
from reticent.eval.plan import sampled
from reticent.eval.scoring import Judge

SETS = [
    # Folder, OCR text, questions, how many at most, and their weight.
    ("newspapers", "ocr", "natural", None, 1),
    ("newspapers", "ocr", "neighbours", None, 1),
    ("newspapers", "ocr", "wrong-name", None, 0.7),
    ("newspapers", "ocr", "questions", 300, 0.5),
    *(
        (f"scanned/{language}", "ocr-light", "questions", 70, 0.5)
        for language in ("en", "de", "fr", "es", "ru")
    ),
]
STRAYS = 40
"""Questions that are put to an archive on other topics, each way. The sets' own are never off the topic."""
LANGUAGE_MODEL = {"reading.reader": "local", "chat.model": "google/flan-t5-small"}


@contextmanager
def examples(data: Path, settings: Settings) -> Iterator[dict[str, list[Example]]]:
    sets, archives = {}, {}
    with draft(settings) as drafted, ExitStack() as stack:
        for folder, ocr, questions, most, weight in SETS:
            corpus = load_corpus(*(data / folder / f"{name}.jsonl" for name in (ocr, "clean", questions)))
            if folder not in archives:
                archives[folder] = stack.enter_context(working_archive(corpus.ocr.values(), drafted))
            judge = Judge.of(corpus, "ocr")
            train = sampled([one for one in corpus.questions if one.split == "train"], most, len(sets))
            sets[f"{folder}/{questions}"] = [Example(one, archives[folder], judge, weight) for one in train]
        news, encyclopedia = sets["newspapers/natural"], sets["scanned/en/questions"]
        sets["strays"] = [
            there[0]._replace(question=replace(one.question, answers=(), evidence=()), weight=0.5)
            for here, there in ((news, encyclopedia), (encyclopedia, news))
            for one in random.Random(0).sample(here, STRAYS)
        ]
        yield sets


def fit(data: Path, settings: Settings, steps: list[str], out: Path) -> None:
    with examples(data, settings) as sets:
        print(fit_steps([example for some in sets.values() for example in some], steps, out))


def main(data: str, *chosen: str) -> None:
    steps = chosen or (*SEARCH_STEPS, "choice", "confidence", "proposal", "fast")
    if usual := [step for step in steps if step not in ("proposal", "fast")]:
        fit(Path(data), Settings(), usual, BUILT_IN)
    if "proposal" in steps:
        profile = json.loads(BUILT_IN.read_text(encoding="utf-8"))
        with examples(Path(data), Settings().changed(LANGUAGE_MODEL)) as sets:
            english = [one for some in sets.values() for one in some if one.question.language == "en"]
            print(fit_steps(random.Random(0).sample(english, 240), ["proposal"], BUILT_IN))
        profile["weights"] = json.loads(BUILT_IN.read_text(encoding="utf-8"))["weights"]
        profile["settings"]["chat.model"] = LANGUAGE_MODEL["chat.model"]
        BUILT_IN.write_text(json.dumps(profile, indent=1) + "\n", encoding="utf-8")
    if "fast" in steps:
        fast = Settings.load("fast").changed({"models.profile": None})
        fit(Path(data), fast, ["choice", "confidence"], BUILT_IN.with_name("fast.json"))


if __name__ == "__main__":
    main(*sys.argv[1:])
