"""Examples from the model-written newspaper items in `material/`."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from reticent.corpora.synthetic.noise import add_noise
from reticent.records.documents import Span
from reticent.text.language import may_be_in
from reticent.text.views import reading_view, words
from scripts.reading.examples import (
    Contrast,
    Example,
    Scored,
    error_rate,
    hull,
    scanned,
    sentence_around,
    window,
)

MATERIAL = Path(__file__).with_name("material")
LONGEST = 1500
CROPPED_SHARE = 0.45
GLUED_SHARE = 0.3
BLOT_RATE = 0.5


@dataclass(frozen=True, slots=True)
class Asked:
    """A question with its answer and its names, and a near `miss`: a like question that has no answer."""

    question: str
    miss: str
    names: tuple[str, ...]
    answer: Span


@dataclass(frozen=True, slots=True)
class Item:
    """A model-written newspaper item with its questions."""

    language: str
    genre: str
    text: str
    questions: tuple[Asked, ...]


def items(folder: Path = MATERIAL) -> Iterator[Item]:
    """Load the items. A question whose answer stands twice is left out, as either place may be meant."""
    for path in sorted(folder.glob("*.jsonl")):
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            text = row["text"]
            questions = tuple(
                Asked(one["q"], one["miss"], tuple(one["names"]), Span(at, at + len(one["a"])))
                for one in row["questions"]
                if text.count(one["a"]) == 1
                for at in [text.index(one["a"])]
            )
            yield Item(row["language"], row["genre"], text, questions)


def contrasts(rng: random.Random, only: str | None = None) -> Iterator[Contrast]:
    """Yield contrasts for ever. Each has a question, its near miss, and often another with no answer."""
    every = [item for item in items() if only in (None, item.language)]
    pairs = [
        (item, asked)
        for item in every
        for asked in item.questions
        if not only or may_be_in(asked.question, only)
    ]
    while True:
        for item, asked in rng.sample(pairs, len(pairs)):
            others = [other for other in every if other.language == item.language and other is not item]
            other = rng.choice([one for one in others if one.genre == item.genre] or others or [item])
            shown, rate = _shown(item, asked, other, rng), error_rate(rng)
            if marked := scanned(shown, rate, rng):
                third = _third(marked, asked, item, other, rate, rng) if other is not item else []
                yield *marked.contrast(asked.question, asked.miss), *third


def _shown(item: Item, asked: Asked, other: Item, rng: random.Random) -> Scored:
    """Choose the text to show: the item, at times cut down, and at times run on from a neighbour."""
    marked = Scored(item.text, asked.answer)
    if rng.random() < CROPPED_SHARE:
        lowered = item.text.lower()
        places = [lowered.find(name.split()[-1].lower()) for name in asked.names]
        first = min(places) if places and min(places) >= 0 else 0
        needed = hull([sentence_around(item.text, span) for span in (asked.answer, Span(first, first + 1))])
        marked = marked.within(*window(item.text, needed, rng.randint(350, 700), rng))
    spare = min(LONGEST - len(marked.text), rng.randint(150, 450))
    if rng.random() < GLUED_SHARE and spare > 100 and other is not item:
        if rng.random() < 0.6:
            return marked.between(other.text[-spare:].partition(" ")[2] + " ", "")
        return marked.between("", " " + other.text[:spare].rpartition(" ")[0])
    return marked


def _third(
    marked: Scored, asked: Asked, item: Item, other: Item, rate: float, rng: random.Random
) -> list[Example]:
    """At times, make one more example with no answer: a wrong name, a cut or other text, or a blot."""
    text, (start, end), draw = marked.text, marked.answer, rng.random()
    if draw < 0.18 and asked.names:
        own = set(words(item.text))
        names = [name for one in other.questions for name in one.names if own.isdisjoint(words(name))]
        if names:
            return [Example(asked.question.replace(asked.names[0], rng.choice(names)), text, None)]
    elif 0.18 <= draw < 0.3 and (before := sentence_around(text, marked.answer).start) > 150:
        # The story as far as the sentence that settles it: the charge is not the verdict.
        return [Example(asked.question, text[:before], None)]
    elif 0.3 <= draw < 0.4 and asked.names:
        cut = other.text[: rng.randint(400, 800)].rpartition(" ")[0]
        return [Example(asked.question, reading_view(add_noise(cut, rate, rng.getrandbits(32))).text, None)]
    elif 0.4 <= draw < 0.44:
        blot = add_noise(marked.words, BLOT_RATE, rng.getrandbits(32))
        if set(words(blot)).isdisjoint(
            word for word in words(marked.words) if len(word) > 2 or word.isdigit()
        ):
            return [Example(asked.question, text[:start] + blot + text[end:], None)]
    return []
