from hypothesis import given
from hypothesis import strategies as st

from reticent.corpora.questions import Gold
from reticent.corpora.synthetic.noise import add_noise
from reticent.eval.alignment.twin_documents import clean_cuts
from reticent.eval.alignment.twin_passages import Twins, passage_of, window
from reticent.eval.arms.placebo import placebo
from reticent.records.documents import Document, Span
from reticent.settings import Settings
from reticent.text.alignment import align

LINES = [
    "The harbour board met on Monday to consider the state of the northern pier.",
    "Captain Whitlock reported that nineteen piles were rotten below the waterline.",
    "A tender from Messrs. Oakes and Sons was accepted after lengthy discussion.",
    "Complaints about smoke from the gasworks were referred to another committee.",
]
CLEAN = " ".join(LINES)
SCANNED = [line.replace("he", "be").replace("m", "rn") for line in LINES]
GOLD = Gold("d", CLEAN.index("nineteen"), CLEAN.index("nineteen") + 8)


def twins(lines, size=600):
    ocr = Document("d", " ".join(lines))
    return ocr, Twins(
        {"d": ocr}.get, {"d": Document("d", CLEAN)}.get, Settings().changed({"passages.characters": size})
    )


def holding(document, text):
    return passage_of(document, document.text.index(text), document.text.index(text) + len(text))


def test_a_passage_and_its_twin_hold_the_same_words():
    ocr, pair = twins(SCANNED)
    scanned = holding(ocr, SCANNED[2])
    (clean,) = pair.in_clean([scanned])
    assert clean.text == LINES[2] == CLEAN[clean.start : clean.end]
    assert pair.in_ocr([clean]) == [scanned]


def test_a_line_that_ocr_dropped_inside_a_passage_comes_back():
    ocr, pair = twins([SCANNED[0], *SCANNED[2:]])
    (clean,) = pair.in_clean([holding(ocr, f"{SCANNED[0]} {SCANNED[2]}")])
    assert clean.text == " ".join(LINES[:3])


def test_reordered_columns_bring_no_text_from_between_them():
    ocr, pair = twins([SCANNED[0], SCANNED[3], SCANNED[1], SCANNED[2]])
    pieces = pair.in_clean([holding(ocr, f"{SCANNED[0]} {SCANNED[3]}")])
    assert [piece.text.strip(" .") for piece in pieces] == [LINES[0][:-1], LINES[3][:-1]]


def test_an_answer_that_ocr_lost_has_only_a_clean_gold_passage():
    _, pair = twins([SCANNED[0], *SCANNED[2:]], size=len(LINES[1]) + 1)
    scanned, (clean,) = pair.gold_passages(GOLD)
    assert clean.text == LINES[1]
    assert not any(char.isalpha() for piece in scanned for char in piece.text)


@given(st.integers(0, 100), st.sets(st.integers(0, 3), max_size=2))
def test_the_clean_archive_leaves_out_no_clean_text(seed, dropped):
    ocr = add_noise(" ".join(line for at, line in enumerate(LINES) if at not in dropped), 0.08, seed)
    cuts = [Span(start, min(start + 70, len(ocr))) for start in range(0, len(ocr), 70)]
    covered = {at for span in clean_cuts(align(ocr, CLEAN), cuts, Settings()) for at in range(*span)}
    assert all(at in covered for at, char in enumerate(CLEAN) if char != " ")


@given(st.integers(0, len(CLEAN) - 20), st.integers(1, 20), st.integers(20, 400))
def test_a_window_holds_its_span_and_keeps_its_size(start, length, size):
    found = window(Document("d", CLEAN), Span(start, start + length), size)
    assert found.start <= start and start + length <= found.end <= found.start + size


def test_the_placebo_changes_one_letter_in_a_hundred_but_not_the_answers_sentence():
    passage = passage_of(Document("d", CLEAN), 0, len(CLEAN))
    texts = [placebo(passage, [Span(GOLD.start, GOLD.end)], seed).text for seed in range(200)]
    assert all(text.index(LINES[1]) == CLEAN.index(LINES[1]) for text in texts)
    changed = sum(a != b for text in texts for a, b in zip(text, CLEAN, strict=True))
    assert 0.008 < changed / 200 / sum(map(str.isalpha, CLEAN.replace(LINES[1], ""))) < 0.012
    assert placebo(passage, [Span(GOLD.start, GOLD.end)], 7).text == texts[7]
