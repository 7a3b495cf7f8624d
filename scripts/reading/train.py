"""Train the reader's adapter, on one thread: python -m scripts.reading.train OPEN_DATA FOLDER

The first stage learns from open question sets to find spans, the second from newspaper items to judge them.
A stage whose file is already in FOLDER is not run again. The result is FOLDER/reader.safetensors.
"""

import argparse
import random
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

import torch

from scripts.reading import newspapers, wikipedia
from scripts.reading.examples import Contrast
from scripts.reading.learner import Encoded, Learner
from scripts.reading.names import fit_names

WARM_UP = 0.04
REPORTS = 30
CHECKPOINTS = 4


@dataclass(frozen=True, slots=True)
class Stage:
    name: str
    tokens: int
    tokens_per_step: int
    peak_rate: float
    last_rate: float

    def rate(self, progress: float) -> float:
        falling = self.last_rate + (self.peak_rate - self.last_rate) * min(1, (1 - progress) / 0.7)
        return falling * min(1, progress / WARM_UP)


FIRST = Stage("stage1", 1_500_000, 1_800, 1e-3, 5e-4)
SECOND = Stage("stage2", 2_400_000, 4_000, 7e-4, 3e-5)
OPEN_SHARE = 0.35
"""Of the second stage's questions, which keeps the languages that the newspaper items lack."""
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


def first_stage(learner: Learner, open_data: Path, folder: Path, chance: random.Random) -> None:
    contrasts = encoded(learner, wikipedia.contrasts(open_data, FIRST_LENGTHS, chance))
    learner.warm_start(list(islice(contrasts, 256)))
    for _ in steps(learner, FIRST, contrasts):
        pass


def second_stage(learner: Learner, open_data: Path, folder: Path, chance: random.Random) -> None:
    sources = wikipedia.contrasts(open_data, FIRST_LENGTHS, chance), newspapers.contrasts(chance)
    mixed = (next(sources[chance.random() >= OPEN_SHARE]) for _ in count())
    saved = 0
    for progress in steps(learner, SECOND, encoded(learner, mixed)):
        if int(progress * CHECKPOINTS) > saved:
            saved += 1
            learner.save(folder / f"checkpoint{saved}.safetensors")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("open_data", type=Path, help="the folder of open question sets")
    parser.add_argument("folder", type=Path, help="where each stage's adapter is written")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(arguments.seed)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    learner = Learner()
    for stage, run in ((FIRST, first_stage), (SECOND, second_stage)):
        path = arguments.folder / f"{stage.name}.safetensors"
        if not path.exists():
            run(
                learner,
                arguments.open_data,
                arguments.folder,
                random.Random(f"{arguments.seed} {stage.name}"),
            )
            learner.save(path)
        learner.load(path)
    fit_names(learner, random.Random(arguments.seed))
    learner.save(arguments.folder / "reader.safetensors")


if __name__ == "__main__":
    main()
