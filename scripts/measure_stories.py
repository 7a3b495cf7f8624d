"""Measures the story finder against the articles that METS deliveries mark.

    python scripts/measure_stories.py DELIVERY... [--questions FILE] [--show]

Each delivery is read as whole pages, and the cuts found there are compared with the starts of its articles.
A library often marks a column of items as one article, so the precision is a lower bound.
With questions, it also counts those whose evidence a cut parts from a name that the question gives.
"""

import argparse
import json
import re
import time
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from reticent.core.documents import Document
from reticent.core.settings.ingest import Ingest
from reticent.ingest.delivery import Sourced, read_delivery
from reticent.ingest.stories import stories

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
    for name, count in counts.items():
        if count["starts"]:
            print(
                f"{name}: precision {count['right']}/{count['cuts']},"
                f" recall {count['found']}/{count['starts']}"
            )


def parted(documents: list[Document], questions: Path, show: bool) -> None:
    """Print how many questions have a name near their evidence and none in the evidence's story."""
    by_id = {document.id: (document.text, stories(document)) for document in documents}
    asked, lost = Counter[str](), Counter[str]()
    for question in map(json.loads, questions.read_text(encoding="utf-8").splitlines()):
        names = re.findall(r"(?<= )[A-ZÀ-Þ]\w{3,}", question["question"])
        for evidence in question["evidence"][:1] if names else ():
            if evidence["document"] not in by_id:
                continue
            (text, found), at = by_id[evidence["document"]], evidence["start"]
            name = re.compile("|".join(names), re.IGNORECASE)
            if name.search(text, max(at - REACH, 0), at + REACH):
                story = next(story for story in found if at < story.end)
                asked[question["split"]] += 1
                if not name.search(text, story.start, story.end):
                    lost[question["split"]] += 1
                    if show and question["split"] == "train":
                        print(" ", question["question"], repr(text[story.start : story.start + 90]))
    for split, count in sorted(asked.items()):
        print(f"{split}: evidence parted from its names in {lost[split]} of {count} questions")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("deliveries", nargs="+", type=Path)
    parser.add_argument("--questions", type=Path)
    parser.add_argument("--show", action="store_true", help="print the cuts that count as wrong")
    arguments = parser.parse_args()
    pages, articles = read(arguments.deliveries, False), read(arguments.deliveries, True)
    compare(pages, articles, arguments.show)
    if arguments.questions:
        parted(articles, arguments.questions, arguments.show)
    began = time.process_time()
    for page in pages:
        stories(page)
    millions = sum(len(page.text) for page in pages) / 1e6
    print(f"{(time.process_time() - began) / millions:.2f} s per million characters")


if __name__ == "__main__":
    main()
