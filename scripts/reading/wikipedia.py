"""Examples from the open question sets, most of which are about Wikipedia."""

import gzip
import json
import random
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import regex

from reticent.records.documents import Span
from reticent.text.views import words
from scripts.reading.examples import (
    Contrast,
    Scored,
    error_rate,
    hull,
    overlap,
    scanned,
    sentence_around,
    window,
)

SHARES = {
    "squad2-dev": 14,
    "squad2-train-sample": 5,
    "squad2-train-head": 8,
    "squadshifts-new-wiki": 12,
    "nq-sample": 4,
    "qed-dev": 2,
    "tydiqa-en": 2,
    "mlqa-dev-en": 3,
    "mlqa-dev-de": 5,
    "mlqa-dev-es": 3,
    "piaf": 13,
    "squad2-es-dev": 7,
    "squad-it-test": 4,
    "squad2-sv-dev": 3,
    "norquad-news": 6,
    "tydiqa-ru": 5,
    "tydiqa-fi": 0.5,
    "tydiqa-ar": 0.7,
    "heq": 0.7,
    "faquad": 1,
    "cmrc2018": 0.5,
    "jaquad-dev": 0.5,
}
ENGLISH_SHARES = {"squad2-dev": 2, "squad2-train-sample": 1, "squadshifts-new-wiki": 1}
PARALLEL = (
    ("squad2-dev", "squad2-es-dev", "squad-it-test"),
    ("mlqa-dev-en", "mlqa-dev-de", "mlqa-dev-es"),
)
TOKENISED = ("nq-sample", "qed-dev", "squad-it-test")
WRONG_NAME_SHARE = 0.6
HELD_OUT = 8
"""Articles of `squad2-dev` that the reader never sees, in any translation."""
_NAME = regex.compile(r"(?<=\S )\p{Lu}\p{Ll}{2,}(?: \p{Lu}\p{Ll}{2,})*\b")
_LOOSE_SPACE = regex.compile(r" (?=[,.;:!?%)\]]|'s\b|''|n't\b|- )|(?<=[(\[$]|``| -|\b\p{L}*[lLdn]') ")


@dataclass(frozen=True, slots=True)
class Asked:
    id: str
    question: str
    answer: Span | None


@dataclass(frozen=True, slots=True)
class Paragraph:
    title: str
    text: str
    questions: tuple[Asked, ...]


def contrasts(
    folder: Path, lengths: tuple[int, ...], rng: random.Random, shares: Mapping[str, float] = SHARES
) -> Iterator[Contrast]:
    """Yield contrasts for ever. No question comes twice before all of its set have come once."""
    unseen = {asked.id for article in held_out(folder) for one in article for asked in one.questions}
    sets = {
        name: [one for one in _paragraphs(folder, name) if unseen.isdisjoint(q.id for q in one.questions)]
        for name in shares
    }
    parallel = [family for family in PARALLEL if sets.keys() >= set(family)]
    wordings = {
        name: {asked.id: asked.question for paragraph in sets[name] for asked in paragraph.questions}
        for family in parallel
        for name in family
    }
    queues = {name: _answerable(paragraphs, rng) for name, paragraphs in sets.items()}
    strangers: dict[str, list[str]] = {name: [] for name in sets}
    while True:
        (name,) = rng.choices(list(shares), list(shares.values()))
        paragraph, asked, answer = next(queues[name])
        kept = sentence_around(paragraph.text, answer)
        length = rng.choice(lengths)
        if kept.end - kept.start > 2 * length:
            kept = answer
        shown = window(paragraph.text, kept, length, rng)
        names = [name for name in _NAME.findall(asked.question) if name in paragraph.text]
        if any(name not in paragraph.text[slice(*shown)] for name in names):
            # Cut off from its name, the answer would teach that names do not matter.
            shown = window(paragraph.text, _with_names(paragraph.text, kept, names), length, rng)
            if shown.end - shown.start > 2 * length:
                continue
        marked = scanned(Scored(paragraph.text, answer).within(*shown), error_rate(rng), rng)
        if marked is None:
            continue
        both = [asked, *_miss(paragraph, asked, shown, rng)]
        questions = [one.question for one in both]
        for family in parallel:
            if name in family and rng.random() < 0.4:
                other = wordings[rng.choice(family)]
                if all(one.id in other for one in both):
                    questions = [other[one.id] for one in both]
        if names and questions[0] == asked.question:
            other_name = rng.choice(strangers[name] or names)
            strangers[name].append(rng.choice(names))
            absent = set(words(other_name)).isdisjoint(words(paragraph.text))
            if len(questions) == 1 and absent and rng.random() < WRONG_NAME_SHARE:
                questions.append(asked.question.replace(rng.choice(names), other_name))
        if rng.random() < 0.1:
            questions = [question.lower().strip("¿? ") for question in questions]
        yield marked.contrast(*questions)


def held_out(folder: Path) -> list[list[Paragraph]]:
    """Return the paragraphs of each article that is kept out of training, chosen by a hash of its title."""
    every = list(_paragraphs(folder, "squad2-dev"))
    titles = sorted({one.title for one in every}, key=lambda title: zlib.crc32(title.encode()))
    return [[one for one in every if one.title == title] for title in titles[:HELD_OUT]]


def tightened(text: str) -> str:
    """Remove the spaces that a tokeniser left around punctuation, which would give the set away."""
    return _LOOSE_SPACE.sub("", text)


def _with_names(text: str, kept: Span, names: list[str]) -> Span:
    """Widen a span to the nearest mention of each name."""
    spans = [kept]
    for name in names:
        mentions = [Span(*found.span()) for found in regex.finditer(regex.escape(name), text)]
        spans.append(min(mentions, key=lambda mention: abs(mention.start - kept.start)))
    return hull(spans)


def _miss(paragraph: Paragraph, asked: Asked, shown: Span, rng: random.Random) -> list[Asked]:
    """Choose a near miss: the most similar unanswerable question, or else one answered out of view."""
    others = [other for other in paragraph.questions if other.answer is None]
    if not others and rng.random() < 0.5:
        text = paragraph.text
        others = [
            other
            for other in paragraph.questions
            if other.answer
            and not overlap(other.answer, shown)
            and text[slice(*other.answer)] not in text[slice(*shown)]
        ]
    own = set(words(asked.question))

    def likeness(other: Asked) -> float:
        theirs = set(words(other.question))
        return len(own & theirs) / max(len(own | theirs), 1) + rng.uniform(0, 0.15)

    return [max(others, key=likeness)] if others else []


def _answerable(paragraphs: list[Paragraph], rng: random.Random) -> Iterator[tuple[Paragraph, Asked, Span]]:
    found = [(one, asked, asked.answer) for one in paragraphs for asked in one.questions if asked.answer]
    while True:
        yield from rng.sample(found, len(found))


def _paragraphs(folder: Path, name: str) -> Iterator[Paragraph]:
    with gzip.open(folder / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            text = row["text"]
            gone = [found.start() for found in _LOOSE_SPACE.finditer(text)] if name in TOKENISED else []
            questions = []
            for asked in row["questions"]:
                answer = None
                if asked["answers"]:
                    first = asked["answers"][0]
                    edges = first["start"], first["start"] + len(first["text"])
                    answer = Span(*(edge - sum(at < edge for at in gone) for edge in edges))
                    if answer.start >= answer.end:
                        continue
                question = tightened(asked["question"]) if name in TOKENISED else asked["question"]
                questions.append(Asked(asked["id"], question.strip(), answer))
            yield Paragraph(row["title"], tightened(text) if gone else text, tuple(questions))
