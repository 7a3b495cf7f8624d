"""Measures the story finder against the articles that METS deliveries mark.

    python scripts/measure_stories.py DELIVERY... [--questions FILE...] [--clean FILE] [--show]

Each delivery is read as whole pages, and the cuts found there are compared with the starts of its articles.
A library often marks a column of items as one article, so the precision is a lower bound.
With questions, it also counts the training questions whose evidence a cut parts from a name that they give,
and the groups of questions that are split between stories or share one.
"""

import argparse
import json
import re
import time
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from reticent.ingest.delivery import Sourced, read_delivery
from reticent.ingest.stories import stories
from reticent.records.documents import Document, Story
from reticent.settings.ingest import Ingest
from reticent.text.alignment import align

NEAR = 80
"""A cut within this many characters of an article's start is right. A rubric may stand between them."""
SHORTEST = 100
REACH = 1500
"""A name this near to the evidence is taken to belong with it."""


def read(paths: list[Path], articles: bool) -> list[Document]:
    items = read_delivery(paths, Ingest(articles=articles))
    return [item.document for item in items if isinstance(item, Sourced)]


def issue(document: Document) -> str:
    return document.id.rpartition(":")[0]


def places(document: Document) -> Iterator[tuple[tuple[str, int, float, float], int]]:
    """Give each word's place in its issue, and its offset in the document."""
    starts = [page.start for page in document.pages]
    for word in document.words:
        page = document.pages[max(bisect_right(starts, word.start) - 1, 0)]
        yield (issue(document), page.number, word.x, word.y), word.start


def compare(pages: list[Document], articles: list[Document], show: bool) -> None:
    """Print the precision and recall of cuts for each issue that marks its articles."""
    marked = [one for one in articles if not re.search(r":p\d+$", one.id) and len(one.text) >= SHORTEST]
    firsts = {place for article in marked for place, offset in places(article) if offset == 0}
    covered = {place for article in marked for place, _ in places(article)}
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for page in pages:
        words = list(places(page))
        true = [offset for place, offset in words if place in firsts and offset > NEAR]
        known = {offset for place, offset in words if place in covered}
        cuts = [story.start for story in stories(page)[1:]]
        count = counts[issue(page)]
        count["starts"] += len(true)
        count["found"] += sum(any(abs(cut - start) <= NEAR for cut in cuts) for start in true)
        for cut in cuts:
            right = any(abs(cut - start) <= NEAR for start in true)
            count["cuts"] += right or cut in known
            count["right"] += right
            if show and not right and cut in known:
                print(" ", repr(page.text[max(cut - 40, 0) : cut] + "▶" + page.text[cut : cut + 90]))
    counts["all"] = sum((count for count in counts.values() if count["starts"]), Counter())
    for name, count in counts.items():
        if count["starts"]:
            print(
                f"{name}: precision {count['right']}/{count['cuts']},"
                f" recall {count['found']}/{count['starts']}"
            )


def located(
    documents: list[Document], questions: list[Path], clean: Path | None
) -> Iterator[tuple[dict[str, Any], Document, int, Story]]:
    """Give each answerable training question with its document, and the offset and story of its evidence."""
    by_id = {document.id: document for document in documents}
    twins = {row["id"]: row["text"] for row in rows(clean)} if clean else {}
    found = cache(lambda id: stories(by_id[id]))
    aligned = cache(lambda id: align(twins.get(id, by_id[id].text), by_id[id].text))
    for question in (row for path in questions for row in rows(path) if row["split"] == "train"):
        for evidence in question["evidence"][:1]:
            id = evidence["document"]
            if id in by_id and (span := aligned(id).forward((evidence["start"], evidence["end"]))):
                yield question, by_id[id], span.start, next(one for one in found(id) if span.start < one.end)


def rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def parted(evidence: Iterable[tuple[dict[str, Any], Document, int, Story]], show: bool) -> None:
    """Print how often a cut parts evidence from a name near it, and how well stories match the groups."""
    asked = lost = 0
    stories_of_group = defaultdict(set)
    for question, document, at, story in evidence:
        stories_of_group[document.id, question["group"]].add((document.id, story))
        names = re.findall(r"(?<= )[A-ZÀ-ÞА-Я]\w{3,}", question["question"])
        name, text = re.compile("|".join(names), re.IGNORECASE), document.text
        if names and name.search(text, max(at - REACH, 0), at + REACH):
            asked += 1
            if not name.search(text, story.start, story.end):
                lost += 1
                if show:
                    print(" ", question["question"], repr(text[story.start : story.start + 90]))
    groups = stories_of_group.values()
    holders = Counter(story for group in groups for story in group)
    print(f"evidence parted from its names in {lost} of {asked} training questions")
    print(
        f"of {len(groups)} groups, {sum(len(group) > 1 for group in groups)} are split"
        f" and {sum(any(holders[story] > 1 for story in group) for group in groups)} share a story"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("deliveries", nargs="+", type=Path)
    parser.add_argument("--questions", nargs="+", type=Path)
    parser.add_argument("--clean", type=Path, help="the clean twins, if the questions' offsets count in them")
    parser.add_argument("--show", action="store_true", help="print the cuts that count as wrong")
    arguments = parser.parse_args()
    pages, articles = read(arguments.deliveries, False), read(arguments.deliveries, True)
    compare(pages, articles, arguments.show)
    if arguments.questions:
        parted(located(articles, arguments.questions, arguments.clean), arguments.show)
    began = time.process_time()
    for page in pages:
        stories(page)
    millions = sum(len(page.text) for page in pages) / 1e6
    print(f"{(time.process_time() - began) / millions:.2f} s per million characters")


if __name__ == "__main__":
    main()
