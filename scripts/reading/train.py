"""Train the readers' adapters, on one thread: python -m scripts.reading.train DATA FOLDER [--only READER]

DATA holds the open question sets in `reading/` and the newspaper pages in `pages/more-text.jsonl.gz`.
The multilingual reader first learns from the open sets to find spans, and then from newspapers to judge them.
The English one finds spans already, and learns from newspapers alone. Of five checkpoints, the one with the
best ROC area on held-out stories is kept. A stage whose file is in FOLDER is not run again.

The results are `reader.safetensors` and `english.safetensors`, which go in `reticent/models/`.
"""

import argparse
import random
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

import torch
from sklearn.metrics import roc_auc_score

from scripts.reading import newspapers, pages, wikipedia
from scripts.reading.examples import Contrast
from scripts.reading.learner import ENGLISH, MULTILINGUAL, Encoded, Learner
from scripts.reading.names import fit_names

WARM_UP = 0.04
REPORTS = 30
CHECKPOINTS = 5


@dataclass(frozen=True, slots=True)
class Stage:
    """A stage of training: how many tokens it takes, and the schedule of its learning rate."""

    name: str
    tokens: int
    tokens_per_step: int
    peak_rate: float
    last_rate: float

    def rate(self, progress: float) -> float:
        falling = self.last_rate + (self.peak_rate - self.last_rate) * min(1, (1 - progress) / 0.7)
        return falling * min(1, progress / WARM_UP)


FIRST = Stage("stage1", 1_500_000, 1_800, 1e-3, 5e-4)
SECOND = Stage("stage2", 5_600_000, 5_000, 7e-4, 3e-5)
ENGLISH_ONLY = Stage("english", 1_300_000, 3_000, 5e-4, 3e-5)
SHARES = {"pages": 0.53, "invented": 0.09, "open": 0.38}
"""The sources of the second stage's questions. The open sets keep people's phrasing and other languages."""
ENGLISH_SHARES = {"pages": 0.62, "invented": 0.18, "open": 0.2}
FIRST_LENGTHS = (160, 200, 200, 240, 240, 280, 280, 320, 360, 440, 900)


def encoded(learner: Learner, contrasts: Iterable[Contrast]) -> Iterator[list[Encoded]]:
    return filter(None, map(learner.encode, contrasts))


def steps(learner: Learner, stage: Stage, contrasts: Iterator[list[Encoded]]) -> Iterator[float]:
    """Train, and give the share of the stage that is done after each update."""
    trained = [parameter for parameter in learner.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(trained, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    seen, reported, recent, began = 0, 0, [], time.process_time()
    while seen < stage.tokens:
        batch, full = [], seen + stage.tokens_per_step
        while seen < full:
            batch.append(next(contrasts))
            seen += sum(len(one.ids) for one in batch[-1])
        progress = min(seen / stage.tokens, 1)
        recent.append(learner.accumulate(batch))
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimiser.param_groups[0]["lr"] = stage.rate(progress)
        optimiser.step()
        optimiser.zero_grad()
        if progress * REPORTS >= reported + 1:
            span, answerable, ranking = torch.stack(recent).mean(0)
            print(
                f"{stage.name} {progress:4.0%} after {time.process_time() - began:4.0f} s: "
                f"span {span:.3f}, answerable {answerable:.3f}, ranking {ranking:.3f}",
                flush=True,
            )
            reported, recent = reported + 1, []
        yield progress


def first_stage(learner: Learner, data: Path, folder: Path, rng: random.Random) -> None:
    """Teach the reader to find spans, on the open question sets."""
    contrasts = encoded(learner, wikipedia.contrasts(data / "reading", FIRST_LENGTHS, rng))
    learner.warm_start(list(islice(contrasts, 256)))
    for _ in steps(learner, FIRST, contrasts):
        pass


def on_newspapers(learner: Learner, data: Path, folder: Path, rng: random.Random) -> None:
    """Train on the mixture with newspapers, and keep the checkpoint that does best on held-out stories."""
    stage, only, shares, open_shares = (
        (ENGLISH_ONLY, "en", ENGLISH_SHARES, wikipedia.ENGLISH_SHARES)
        if learner.base is ENGLISH
        else (SECOND, None, SHARES, wikipedia.SHARES)
    )
    stories = pages.stories(data / "pages" / "more-text.jsonl.gz", only)
    unseen = [story for story in stories if story.held_out]
    count_unseen = sum(len(story.questions) for story in unseen)
    held_out = list(encoded(learner, islice(pages.contrasts(unseen, random.Random(0)), count_unseen)))
    sources = {
        "pages": pages.contrasts([story for story in stories if not story.held_out], rng),
        "invented": newspapers.contrasts(rng, only),
        "open": wikipedia.contrasts(data / "reading", FIRST_LENGTHS, rng, open_shares),
    }
    mixed = (next(sources[rng.choices(list(shares), list(shares.values()))[0]]) for _ in count())
    checkpoints: dict[Path, float] = {}
    for progress in steps(learner, stage, encoded(learner, mixed)):
        if int(progress * CHECKPOINTS) > len(checkpoints):
            learner.save(path := folder / f"{stage.name}-{len(checkpoints) + 1}.safetensors")
            found, area = figures(learner, held_out)
            print(f"held-out stories: answer found {found:.3f}, ROC area {area:.3f}", flush=True)
            checkpoints[path] = area
    learner.load(max(checkpoints, key=checkpoints.__getitem__))


@torch.no_grad()
def figures(learner: Learner, contrasts: list[list[Encoded]]) -> tuple[float, float]:
    """Return how often the likeliest start lies in the answer, and the ROC area of the answerable logit."""
    found, answerable, logits = [], [], []
    for contrast in contrasts:
        starts, _, judged = learner.outputs(contrast, learner.encoder([one.ids for one in contrast]))
        first, last = contrast[0].answer or (0, 0)
        found.append(first - 2 <= starts[0, 1:].argmax() + 1 <= last)
        answerable += [one.answer is not None for one in contrast]
        logits += judged.tolist()
    return sum(found) / len(found), roc_auc_score(answerable, logits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds reading/ and pages/")
    parser.add_argument("folder", type=Path, help="where each stage's adapter is written")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=["multilingual", "english"])
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(arguments.seed)
    arguments.folder.mkdir(parents=True, exist_ok=True)

    def trained(learner: Learner, stage: Stage, run: Callable[..., None]) -> None:
        path = arguments.folder / f"{stage.name}.safetensors"
        if not path.exists():
            run(learner, arguments.data, arguments.folder, random.Random(f"{arguments.seed} {stage.name}"))
            learner.save(path)
        learner.load(path)

    if arguments.only != "english":
        learner = Learner(MULTILINGUAL)
        trained(learner, FIRST, first_stage)
        trained(learner, SECOND, on_newspapers)
        fit_names(learner, random.Random(arguments.seed))
        learner.save(arguments.folder / "reader.safetensors")
    if arguments.only != "multilingual":
        trained(Learner(ENGLISH), ENGLISH_ONLY, on_newspapers)


if __name__ == "__main__":
    main()
