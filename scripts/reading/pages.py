"""Examples from real newspaper pages, with the model-written questions in `material/pages/`.

The material holds places in `more-text.jsonl.gz`, and none of its words.
"""

import gzip
import json
import random
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from reticent.generation.matching import Matches, QuestionTerms
from reticent.generation.story_text import StoryText
from reticent.generation.windows import lead
from reticent.query.question import ParsedQuestion
from reticent.records.documents import Passage, Span
from reticent.text.views import WORD, reading_view, words
from scripts.reading.examples import Contrast, Example, Scored, overlap, scanned, sentence_around, window

MATERIAL = Path(__file__).with_name("material") / "pages"
HELD_OUT = 14
"""One story in this many is never trained on."""
LENGTHS = (350, 450, 550, 650, 800, 1000, 1000)
UNCUT_SHARE = 0.3
"""The share of examples whose window may run into the next story, as it does where no cut was found."""
ERROR_RATES = {"de": (0.01, 0.08), "fr": (0, 0.02), "en": (0, 0)}
"""The German text is transcribed, and much of the French is nearly clean."""


@dataclass(frozen=True, slots=True)
class Asked:
    """A question with its answer, and a near `miss`: a like question that has no answer."""

    question: str
    miss: str
    answer: Span


@dataclass(frozen=True, slots=True)
class Story:
    """A story on a real page, with its questions."""

    language: str
    page: str
    """The whole page as models read it, in which `span` and the answers count."""
    span: Span
    questions: tuple[Asked, ...]
    held_out: bool

    @property
    def text(self) -> str:
        return self.page[self.span.start : self.span.end]


def stories(texts: Path, only: str | None = None) -> list[Story]:
    """Load the stories. With `only`, keep those in that language, and their questions in it."""
    with gzip.open(texts, "rt", encoding="utf-8") as lines:
        documents = {row["id"]: row for row in map(json.loads, lines)}
    rows = [json.loads(line) for path in sorted(MATERIAL.glob("*.jsonl")) for line in path.open("rb")]
    for row in rows:
        languages = (documents[row["document"]]["language"],)
        row["questions"] = [
            one for one in row["questions"] if not only or {only} == {*languages, one["language"]}
        ]
    rows = [row for row in rows if row["questions"]]
    views = {id: reading_view(documents[id]["text"]) for id in {row["document"] for row in rows}}
    return [
        Story(
            documents[row["document"]]["language"],
            view.text,
            view.from_source(row["start"], row["end"]),
            tuple(Asked(one["q"], one["miss"], view.from_source(*one["a"])) for one in row["questions"]),
            zlib.crc32(f"{row['document']} {row['start']}".encode()) % HELD_OUT == 0,
        )
        for row in rows
        for view in [views[row["document"]]]
    ]


def contrasts(taken: Sequence[Story], rng: random.Random) -> Iterator[Contrast]:
    """Yield contrasts for ever. Each has a question, its near miss, and often another with no answer."""
    pairs = [(story, asked) for story in taken for asked in story.questions]
    while True:
        for story, asked in rng.sample(pairs, len(pairs)):
            rate = rng.uniform(*ERROR_RATES[story.language])
            if marked := scanned(_shown(story, asked, rng), rate, rng):
                third = _third(marked, story, asked, taken, rng)
                yield *marked.contrast(asked.question, asked.miss), *third


def _shown(story: Story, asked: Asked, rng: random.Random) -> Scored:
    """Choose a window around the answer, and put before it the lead that the reader would give it."""
    margin = 300 * (rng.random() < UNCUT_SHARE)
    start = story.page.rfind(" ", 0, max(story.span.start - margin, 0) + 1) + 1
    whole = Scored(story.page, asked.answer).within(start, story.span.end + margin)
    length, kept = rng.choice(LENGTHS), sentence_around(whole.text, whole.answer)
    shown = window(whole.text, kept if kept.end - kept.start < length else whole.answer, length, rng)
    return whole.within(*shown).between(_lead(asked.question, story.language, whole.text, shown), "")


def _lead(question: str, language: str, text: str, shown: Span) -> str:
    story = StoryText(0, Passage("", 0, 0, shown.end, text[: shown.end]))
    matches = Matches(QuestionTerms(ParsedQuestion(question), {language}, ()), story)
    earlier = story.text(lead(matches, story.touching(shown)))
    return earlier and f"{earlier} "


def _third(
    marked: Scored, story: Story, asked: Asked, every: Sequence[Story], rng: random.Random
) -> list[Example]:
    """At times, make one more example with no answer: a wrong name, another window or a like story."""
    draw, others = (
        rng.random(),
        [one for one in every if one.language == story.language and one is not story],
    )
    if draw < 0.12:
        own = set(words(story.text))
        theirs = [name for one in rng.choice(others).questions for name in _names(one.question)]
        strange = [name for name in theirs if own.isdisjoint(words(name))]
        names = [name for name in _names(asked.question) if own.issuperset(words(name))]
        if names and strange:
            return [Example(asked.question.replace(names[-1], rng.choice(strange)), marked.text, None)]
    elif draw < 0.36:
        return _elsewhere(story, asked, story, rng)
    elif draw < 0.5:
        wanted = {word for word in words(asked.question) if len(word) > 4}
        alike = rng.sample(others, min(len(others), 40))
        best = alike[np.argmax([len(wanted & set(words(one.text[:900]))) for one in alike])]
        return _elsewhere(replace(best, span=Span(best.span.start, best.span.start + 900)), asked, story, rng)
    return []


def _elsewhere(source: Story, asked: Asked, story: Story, rng: random.Random) -> list[Example]:
    """Make an example of a window of `source` that lacks the answer, such as a charge without its verdict."""
    length, answer = rng.choice(LENGTHS), story.page[slice(*asked.answer)]
    at = rng.randrange(len(source.text))
    shown = window(source.text, Span(at, at), length, rng)
    placed = Span(source.span.start + shown.start - 60, source.span.start + shown.end + 60)
    text = _lead(asked.question, source.language, source.text, shown) + source.text[slice(*shown)]
    if answer in text or (source.page is story.page and overlap(placed, asked.answer)):
        return []
    noisy = scanned(Scored(text, Span(0, len(text))), rng.uniform(*ERROR_RATES[source.language]), rng)
    return [Example(asked.question, noisy.text, None)] if noisy else []


def _names(question: str) -> list[str]:
    """List a question's rare words that have a capital. In German, that leaves few common nouns."""
    rarity = QuestionTerms(ParsedQuestion(question), {"en", "de", "fr"}, ()).rarity
    return [word for word in WORD.findall(question)[1:] if word.istitle() and rarity(word) > 2.3]
