import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from reticent.text import alignment
from reticent.text.alignment import align


def lines(count, seed=0):
    rng = random.Random(seed)

    def word():
        return "".join(rng.choices("abcdefghilmnoprstu", k=rng.randint(2, 9)))

    return [" ".join(word() for _ in range(8)) + "\n" for _ in range(count)]


def misread(text, rate, seed=0):
    rng = random.Random(seed)
    return "".join(rng.choice(["", "#", "rn"]) if rng.random() < rate else letter for letter in text)


def carried(a, b, part):
    start = a.index(part)
    span = align(a, b).forward((start, start + len(part)))
    return span and b[span.start : span.end]


@given(st.text(min_size=1), st.data())
def test_identical_texts_carry_every_span_to_itself(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    assert align(text, text).forward((start, end)) == (start, end)


@given(st.text("abİ \n", max_size=200), st.text("abİ \n", max_size=200))
def test_partners_are_mutual_and_spans_stay_inside_the_twin(a, b):
    aligned = align(a, b)
    for place, partner in enumerate(aligned.partners):
        assert partner == -1 or aligned.reverse[partner] == place
    assert all(0 <= start < end <= len(b) for start, end in aligned.pieces((0, len(a))))


@given(st.integers(0, 1000), st.sampled_from([0.02, 0.08, 0.15]))
def test_each_line_is_carried_to_its_own_misreading(seed, rate):
    clean = lines(12, seed)
    read = [misread(line, rate, seed + number) for number, line in enumerate(clean)]
    found = carried("".join(clean), "".join(read), clean[6])
    assert Levenshtein.distance(found, read[6]) <= 4


def test_a_letter_read_as_two_stays_with_its_word():
    assert (
        carried("They met at Rotterdam in May.", "They met at Rotterdarn in May.", "Rotterdam")
        == "Rotterdarn"
    )


def test_a_blot_is_carried_by_its_place():
    before, after = lines(2)
    assert (
        carried(f"{before}Clermont-Ferrand {after}", f"{before}{'#' * 16} {after}", "Clermont-Ferrand")
        == "#" * 16
    )


def test_dropped_lines_are_reported_and_not_scattered_over_their_neighbours():
    clean = lines(10)
    a, b = "".join(clean), misread("".join(clean[:4] + clean[6:]), 0.05)
    assert carried(a, b, clean[4][10:30]) is None
    assert Levenshtein.distance(carried(a, b, clean[6]), clean[6]) < 10
    ((start, end),) = align(a, b).lost()
    assert (start, end) == pytest.approx((a.index(clean[4]), a.index(clean[6])), abs=4)


def test_a_span_over_a_dropped_line_regains_it():
    clean = lines(7)
    assert carried("".join(clean[:3] + clean[4:]), "".join(clean), clean[2] + clean[4]) == "".join(clean[2:5])


@pytest.mark.parametrize("order", [[*range(10, 20), *range(10)], [n + k for n in range(10) for k in (0, 10)]])
def test_columns_read_in_another_order_or_across_are_followed(order):
    clean = lines(20)
    a, b = "".join(clean), misread("".join(clean[number] for number in order), 0.03)
    for line in clean:
        assert Levenshtein.distance(carried(a, b, line[5:-5]), line[5:-5]) < 8
    assert align(b, a).error_rate() < 0.08


def test_a_span_over_the_seam_of_two_columns_comes_in_two_pieces():
    clean = lines(20)
    a, b = "".join(clean[10:] + clean[:10]), "".join(clean)
    start = a.index(clean[19])
    pieces = align(a, b).pieces((start, start + len(clean[19] + clean[0])))
    assert [b[start:end].strip() for start, end in pieces] == [clean[0].strip(), clean[19].strip()]


@pytest.mark.parametrize(
    "clean", ["".join(lines(2000)), "the same line again\n" * 5000], ids=["prose", "repeats"]
)
def test_edit_distance_never_sees_more_than_a_window_of_a_long_document(clean, monkeypatch):
    cells, opcodes = [], Levenshtein.opcodes
    monkeypatch.setattr(
        alignment.Levenshtein, "opcodes", lambda a, b: cells.append(len(a) * len(b)) or opcodes(a, b)
    )
    aligned = align(misread(clean, 0.05), clean)
    assert sum(cells) < 5000 * len(clean)
    assert aligned.error_rate() == pytest.approx(0.067, abs=0.02)
