"""Records a language model that can only be given its prompts in batches.

python -m scripts.record batches PROMPTS FOLDER
python -m scripts.record store PROMPTS FOLDER RECORDING

PROMPTS is what `benchmarks.recorded` writes where its recording lacks replies. `batches` divides those into
files of about 100, with no two on one story. The model writes its replies to FOLDER/NUMBER/replies.txt, each
on a line after its prompt's number, and `store` adds them to the recording as they are.
"""

import argparse
import json
import math
import random
from pathlib import Path

from reticent.eval.systems.recording import Recording

_BATCH, _FILE = 100, 90_000


def batched(prompts: list[dict]) -> list[list[dict]]:
    """Divide the prompts into shuffled batches, none of which has two prompts on one story."""
    batches: list[list[dict]] = [[] for _ in range(math.ceil(len(prompts) / _BATCH))]
    for prompt in sorted(prompts, key=lambda one: one["group"]):
        free = [batch for batch in batches if all(one["group"] != prompt["group"] for one in batch)]
        if not free:
            batches.append(free_batch := [])
            free = [free_batch]
        min(free, key=len).append(prompt)
    return [random.Random(0).sample(batch, len(batch)) for batch in batches]


def write(batch: list[dict], folder: Path) -> None:
    """Write a batch's prompts into numbered files. A system message that came before is not repeated."""
    folder.mkdir(parents=True)
    files, systems = [""], {}
    for number, prompt in enumerate(batch, 1):
        if len(files[-1]) > _FILE - len(prompt["messages"][-1]["content"]):
            files.append("")
        system, user = (message["content"] for message in prompt["messages"])
        first = systems.setdefault(system, number)
        shown = system if first == number else f"(as in prompt {first})"
        files[-1] += f"=== PROMPT {number} ===\nSYSTEM: {shown}\nUSER: {user}\n\n"
    for number, text in enumerate(files, 1):
        (folder / f"prompts{number}.txt").write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["batches", "store"])
    parser.add_argument("prompts", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("recording", type=Path, nargs="?")
    given = parser.parse_args()
    batches = dict(enumerate(batched(json.loads(given.prompts.read_bytes())), 1))
    if given.step == "batches":
        for number, batch in batches.items():
            write(batch, given.folder / str(number))
        return
    recording = Recording(given.recording)
    for number, batch in batches.items():
        lines = (given.folder / str(number) / "replies.txt").read_text(encoding="utf-8").splitlines()
        replies = dict(line.split(" ", 1) for line in reversed(lines) if line.strip())
        for place, prompt in enumerate(batch, 1):
            recording.add(prompt["messages"], replies[str(place)])
    recording.save()


if __name__ == "__main__":
    main()
