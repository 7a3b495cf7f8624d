import json
import random

import pytest

from reticent.corpora.demo import FOLDER
from reticent.records.documents import Span
from reticent.text.letters import letters
from reticent.text.recognition.recogniser import Recogniser
from reticent.text.recognition.sketches import Sketch, sketch, sketches_of_parts
from reticent.text.resemblance import Resemblance, resemblance


def texts(path):
    return [json.loads(line)["text"] for line in path.read_text(encoding="utf-8").splitlines()]


CLEAN, OCR = texts(FOLDER / "clean.jsonl"), texts(FOLDER / "ocr.jsonl")


def test_a_text_is_found_misread_within_a_page_and_nothing_else_is():
    recogniser = Recogniser([sketch(text) for text in CLEAN[::2]])
    found = 0
    for number, text in enumerate(OCR[::2]):
        before, after = OCR[2 * number + 1] + "\n\n", "\n\n" + OCR[2 * number - 1]
        for sighting in recogniser.find(before + text + after):
            assert sighting.sketch == number
            assert (
                len(before) - 20
                <= sighting.spans[0].start
                < sighting.spans[-1].end
                <= len(before + text) + 20
            )
            found += sighting.sure and sum(end - start for start, end in sighting.spans) > 0.9 * len(text)
    assert found >= 18


def test_a_sketch_keeps_one_bit_a_letter_whatever_the_text_begins_with():
    text = CLEAN[0]
    whole, later = sketch(text), sketch(text[text.index(" ") :])
    assert set(whole.bits) == {0, 1} and len(whole.bits) < len(letters(text).codes)
    assert (
        whole.bits.endswith(later.bits) and Sketch.from_json(json.loads(json.dumps(whole.to_json()))) == whole
    )


def test_many_other_words_give_a_sketchs_bits():
    rng, wanted = random.Random(0), sketch("Pellow").bits
    names = {"".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=6)) for _ in range(1000)}
    assert sum(sketch(name).bits == wanted for name in names) > 15


def test_nothing_of_a_redacted_name_is_in_its_sketch():
    kept = [
        sketches_of_parts(f"The letter that was read in court names {name} as the informer.", [Span(40, 51)])
        for name in ("Abel Thorne", "Alma Pellow")
    ]
    assert kept[0] == kept[1] != []


@pytest.mark.parametrize("text", ["", "a", "█" * 200, "aaaa " * 2000, "\ud800 1887"])
def test_odd_texts_are_sketched_and_searched(text):
    recogniser = Recogniser([sketch(text)])
    assert recogniser.find(CLEAN[0]) == []
    assert bool(recogniser.find(text)) or "█" in text


def test_a_text_resembles_its_ocr_and_no_other():
    assert sum(map(bool, map(resemblance, CLEAN, OCR))) >= 38
    assert set(map(resemblance, CLEAN, OCR[1:])) == {Resemblance.NONE}
