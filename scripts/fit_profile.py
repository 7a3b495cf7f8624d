"""Fits the built-in profile on the `train` questions of the evaluation data.

python -m scripts.fit_profile DATA [STEP ...]

It is `reticent fit` over several corpora at once, so that a confidence means much the same on whole pages,
on short pieces and on questions that people wrote. Without steps it fits all, which takes half an hour.
"""

import json
import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from reticent.corpora.synthetic.noise import add_noise
from reticent.corpora.working import digest, working_archive
from reticent.eval.judging.judge import Judge
from reticent.eval.running.plan import sampled
from reticent.fitting.examples import Example
from reticent.fitting.fit import draft, fit_steps, steps
from reticent.records.documents import Passage
from reticent.settings import Settings
from reticent.settings.profile import BUILT_IN
from scripts.corpora import SCANNED, corpus

SETS = [
    # The corpus, how many of its questions at most, and their weight.
    ("pages", None, 1.5),
    ("newspapers/natural", None, 1),
    ("newspapers/neighbours", None, 1),
    ("newspapers/wrong-name", None, 0.7),
    ("newspapers/questions", 150, 0.5),
    ("squad", 300, 0.6),
    *((f"scanned/{language}", 50, 0.5) for language in SCANNED),
    # Pages have no clean twins, so only these show how often a garbled answer is wrong.
    *((f"scanned/{language}-heavy", 50, 1) for language in ("en", "de", "fr")),
]
STRAYS = 30
"""Questions that are put to an archive on other topics, each way. The sets' own are never off the topic."""
BLOTTED = 140
"""Questions whose answer is blotted out. The sets' own answers are seldom so damaged."""
EMPHASES = {
    "newspapers/wrong-name": {"name_lacking": 5, "name_part_lacking": 1},
    "blotted": {"blotted": 6, "unreadable": 6},
    "strays": {"nothing_shared": 2},
}
"""Visitors meet these failures more often than questions do that were written from their answers."""
SMALL_MODEL = {"reading.reader": "local", "chat.model": "google/flan-t5-small"}
PROPOSALS = 240
"""The questions on which the estimate for small language models is fitted."""


def blotted(example: Example) -> Example:
    """Misread an example's answer past recognition, so that no answer to its question is right."""
    id, start, end, _ = example.judge.gold_spans(example.question)[0]
    text = example.archive.document(id).text
    blot = add_noise(text[start:end], 0.5, 0)[: end - start].ljust(end - start)
    text = text[:start] + blot + text[end:]

    def altered(passage: Passage) -> Passage:
        own = passage.document == id
        return replace(passage, text=text[passage.start : passage.end]).amid(text) if own else passage

    question = replace(example.question, answers=(), evidence=())
    return example._replace(question=question, weight=0.05, altered=altered, emphasis=EMPHASES["blotted"])


@contextmanager
def examples(data: Path, settings: Settings) -> Iterator[dict[str, list[Example]]]:
    """Yield the examples to fit on, by the name of their set, while their archives are open."""
    sets, archives = {}, {}
    with draft(settings) as drafted, ExitStack() as stack:
        for name, most, weight in SETS:
            loaded = corpus(data, name)
            if (texts := digest(loaded.ocr.values())) not in archives:
                archives[texts] = stack.enter_context(working_archive(loaded.ocr.values(), drafted))
            judge = Judge.of(loaded, "ocr")
            train = sampled([one for one in loaded.questions if one.split == "train"], most, len(sets))
            sets[name] = [
                Example(one, archives[texts], judge, weight, emphasis=EMPHASES.get(name)) for one in train
            ]
        news, encyclopedia = sets["pages"], sets["scanned/en"]
        sets["strays"] = [
            there[0]._replace(
                question=replace(one.question, answers=(), evidence=()),
                weight=0.5,
                emphasis=EMPHASES["strays"],
            )
            for here, there in ((news, encyclopedia), (encyclopedia, news))
            for one in random.Random(0).sample(here, STRAYS)
        ]
        answerable = [one for one in (*news, *sets["newspapers/natural"]) if one.judge.legible(one.question)]
        sets["blotted"] = list(map(blotted, random.Random(0).sample(answerable, BLOTTED)))
        yield sets


def main(data: str, *chosen: str) -> None:
    wanted = chosen or (*steps(Settings()), "proposal")
    if usual := [step for step in wanted if step != "proposal"]:
        with examples(Path(data), Settings()) as sets:
            print(fit_steps([example for some in sets.values() for example in some], usual, BUILT_IN))
    if "proposal" in wanted:
        before = json.loads(BUILT_IN.read_bytes())
        with examples(Path(data), Settings().changed(SMALL_MODEL)) as sets:
            english = [one for some in sets.values() for one in some if one.question.language == "en"]
            english = [one._replace(weight=1, emphasis=None) for one in english if not one.altered]
            print(fit_steps(random.Random(0).sample(english, PROPOSALS), ["proposal"], BUILT_IN))
        # The profile keeps the default reader's settings and its list of questions, which holds these.
        weights = json.loads(BUILT_IN.read_bytes())["weights"]
        BUILT_IN.write_text(json.dumps(before | {"weights": weights}, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
