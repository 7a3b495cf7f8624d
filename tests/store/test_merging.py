"""A correction that is carried onto another scan never makes a word that nobody wrote."""

import json
import random
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from reticent.store.layout import Difference
from reticent.store.merging import WORDS, edits, merge
from reticent.store.patches import patched, patches
from reticent.text.alignment import align

DEMO = Path(__file__).parents[2] / "reticent/corpora/demo"
scraps = st.text("ab,. \n字", max_size=25)


def twins(folder):
    sides = (
        [json.loads(line)["text"] for line in (folder / f"{name}.jsonl").read_bytes().splitlines()]
        for name in ("ocr", "clean")
    )
    return list(zip(*sides, strict=True))


def corrected(ocr, clean, rng):
    """The OCR text with one misread word put right, or None."""
    alignment, words = align(ocr, clean), list(WORDS.finditer(ocr))
    for word in rng.sample(words, len(words)):
        if (span := alignment.forward(word.span())) and (right := clean[slice(*span)].strip()) not in (
            "",
            word[0],
        ):
            return ocr[: word.start()] + right + ocr[word.end() :]
    return None


def carried_soundly(ocr, clean, rng):
    if not (after := corrected(ocr, clean, rng)):
        return True
    merged = merge(ocr, after, clean, rescanned=True)
    if merged is not None:
        assert set(merged.split()) <= {*clean.split(), *after.split()}
        assert abs(len(merged) - len(clean)) <= 6
    return merged is not None


@settings(max_examples=300)
@given(st.sampled_from(twins(DEMO)), st.randoms(use_true_random=True))
def test_every_word_comes_from_the_new_scan_or_from_staff(pair, rng):
    carried_soundly(*pair, rng)


def test_on_real_newspapers_that_holds_and_most_corrections_are_carried(shared):
    rng = random.Random(0)
    assert sum(carried_soundly(*pair, rng) for pair in twins(shared / "data/newspapers")[::11]) > 300


@settings(max_examples=400)
@given(scraps, scraps, scraps, scraps, scraps)
def test_that_holds_for_any_edit_and_any_new_text(head, was, wanted, tail, reread):
    text, after = head + reread + tail, head + wanted + tail
    if (merged := merge(head + was + tail, after, text, rescanned=True)) is not None:
        assert set(WORDS.findall(merged)) <= {*WORDS.findall(text), *WORDS.findall(after)}


@settings(max_examples=400)
@given(scraps, scraps)
def test_the_edits_of_a_text_make_the_other(old, new):
    assert patched(old, [(*was, new[slice(*now)]) for was, now in edits(old, new)]) == new


def test_a_neighbour_that_the_scan_reads_better_is_left_alone():
    ocr, clean = (
        "Der Männerc'or Wrideslusaus Unterbach sang.",
        "Der Männerchor Liederlust aus Unterbach sang.",
    )
    assert merge(ocr, ocr.replace("c'or", "chor"), clean, rescanned=True) in (clean, None)


def test_a_long_text_is_handled_by_its_changes():
    rng = random.Random(0)
    old = " ".join(f"w{rng.randrange(5000)}" for _ in range(60_000)) + " tbe end of it all, at last"
    new = "Preface. " + old[:90_000] + "added " + old[90_000:200_000] + old[200_010:]
    assert patched(old, patches(old, new)) == new and len(str(patches(old, new))) < 200
    assert new[slice(*Difference(old, new).carry(150_000, 150_020))] == old[150_000:150_020]
    rescan = new.replace("tbe", "tke").replace("w1", "wl")
    assert merge(old, old.replace("tbe", "the"), rescan, rescanned=True) == rescan.replace("tke", "the")
