"""Over any history, every delivered text is findable unless it was removed, and no removed one is."""

import os
import random
import shutil
import tempfile
from pathlib import Path
from unittest import mock

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from reticent import Archive, Document, Settings

WORDS_ONLY = Settings().changed({"retrieval.dense": False})
SYLLABLES = [first + second for first in "bdfgklmnprstv" for second in "aeiou"]
places = st.tuples(st.sampled_from(["box1", "box2"]), st.sampled_from(["0001.txt", "0002.txt", "scan.txt"]))
picks = st.integers(0, 1000)


def keyword(story):
    """A word that only this story has, and that no rescan misreads."""
    return f"zq{SYLLABLES[story]}xj"


def printed(story, scan=0):
    """Each further scan misreads two other letters."""
    rng = random.Random(story)
    words = ["".join(rng.choices(SYLLABLES, k=rng.randint(2, 4))) for _ in range(24)]
    for at in random.Random(scan).sample(range(len(words)), 2) if scan else ():
        words[at] = words[at][:-1] + "y"
    return " ".join([*words[:12], keyword(story), *words[12:]]) + "."


class History(RuleBasedStateMachine):
    """Files hold one story each, or several as a page does. Staff remove a story with all its copies."""

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.environment = mock.patch.dict(os.environ, RETICENT_CACHE=str(self.folder / "cache"))
        self.environment.start()
        self.archive = Archive(self.folder / "archive", WORDS_ONLY, create=True)
        self.files, self.stories, self.scans = {}, 0, 0
        self.delivered, self.withdrawn, self.deleted = set(), {}, {}

    def teardown(self):
        try:
            found = {one for one in range(self.stories) if self.archive.find(keyword(one), exact=True).total}
            assert found == self.public() and self.archive.check(repair=False).problems == ()
        finally:
            self.archive.close()
            self.environment.stop()
            shutil.rmtree(self.folder)

    def public(self):
        return self.delivered - set(self.withdrawn) - set(self.deleted)

    def save(self, place, stories, scan=0):
        path = self.folder.joinpath("in", *place)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n\n".join(printed(story, scan) for story in stories))
        self.files[place] = stories

    def deliver(self, box=None):
        report = self.archive.ingest(self.folder / "in" / (box or ""))
        assert not report.failed
        arrived = {one for place, stories in self.files.items() if box in (None, place[0]) for one in stories}
        self.delivered |= arrived - set(self.deleted)

    def pick(self, options, number):
        return sorted(options)[number % len(options)]

    def alone(self):
        """The public stories that have a document to themselves, with its id."""
        held = {
            one.id: [n for n in range(self.stories) if keyword(n) in one.text]
            for one in self.archive.documents()
            if "█" not in one.text
        }
        return [(stories[0], id) for id, stories in held.items() if len(stories) == 1]

    @initialize()
    def begin(self):
        for name in "0001.txt", "0002.txt":
            self.new_file(("box1", name))

    @rule(place=places)
    def new_file(self, place):
        self.stories += 1
        self.save(place, (self.stories - 1,))
        self.deliver(place[0])

    @rule(place=places, old=picks)
    def reprint_in_a_page(self, place, old):
        self.stories += 1
        self.save(place, (old % (self.stories - 1), self.stories - 1))
        self.deliver(place[0])

    @rule(old=picks)
    def reprint_in_a_table(self, old):
        self.scans += 1
        story = old % self.stories
        assert not self.archive.add([Document(f"row-{story}", printed(story, self.scans))]).failed
        self.delivered |= {story} - set(self.deleted)

    @rule(file=picks, to=places, noticed=st.booleans())
    def rename_or_swap(self, file, to, noticed):
        place = self.pick(self.files, file)
        ours, theirs = self.files.pop(place), self.files.pop(to, None)
        self.folder.joinpath("in", *place).unlink()
        self.save(to, ours)
        if theirs:
            self.save(place, theirs)
        if noticed:
            self.deliver(to[0])

    @rule(file=picks)
    def rescan(self, file):
        place, self.scans = self.pick(self.files, file), self.scans + 1
        self.save(place, self.files[place], self.scans)
        self.deliver(place[0])

    @rule()
    def ingest_everything(self):
        self.deliver()

    @precondition(lambda self: self.alone())
    @rule(which=picks)
    def correct(self, which):
        self.scans += 1
        self.archive.correct(self.pick(self.alone(), which)[1], 0, 1, "AB"[self.scans % 2] + str(self.scans))

    @precondition(lambda self: self.alone())
    @rule(which=picks)
    def withdraw(self, which):
        story, id = self.pick(self.alone(), which)
        self.archive.withdraw(id, copies=True)
        self.withdrawn[story] = id

    @precondition(lambda self: self.alone() or self.withdrawn)
    @rule(which=picks)
    def delete(self, which):
        story, id = self.pick([*self.alone(), *self.withdrawn.items()], which)
        self.archive.delete(id, copies=True)
        self.withdrawn.pop(story, None)
        self.deleted[story] = id
        self.delivered.discard(story)

    @precondition(lambda self: self.withdrawn or self.deleted)
    @rule(which=picks)
    def restore(self, which):
        story = self.pick(self.withdrawn | self.deleted, which)
        self.archive.restore(self.withdrawn.pop(story, None) or self.deleted.pop(story))

    @invariant()
    def readers_get_what_is_public_and_nothing_else(self):
        documents = list(self.archive.documents())
        versions = (self.archive.document(one.id, n) for one in documents for n in range(1, one.version + 1))
        for texts in documents, filter(None, versions):
            text = " ".join(one.text for one in texts)
            assert {one for one in range(self.stories) if keyword(one) in text} == self.public()

    @invariant()
    def no_deleted_word_is_on_the_disk(self):
        files = [path for path in self.archive.path.rglob("*") if self.deleted and path.is_file()]
        content = b"".join(path.read_bytes() for path in files)
        assert [story for story in self.deleted if keyword(story).encode() in content] == []


TestHistory = History.TestCase
# Shrinking a history would take minutes.
TestHistory.settings = settings(
    max_examples=int(os.environ.get("HISTORIES", 6)), stateful_step_count=14, phases=[Phase.generate]
)
