"""Another copy of a form is told from another scan of the same copy."""

import random

import pytest

from reticent.text.recognition.recogniser import Recogniser
from reticent.text.recognition.sketches import sketch
from tests.text.recognition.test_recogniser import CLEAN

NAME = "Zebulon Quillfeather"
BEFORE, AFTER = CLEAN[-1][:200] + ".\n\n", "\n\n" + CLEAN[-2][:200]
sizes = pytest.mark.parametrize("size", [150, 500, 1000])


def forms(size):
    """Thirty texts of about that length, each with a place for an entry."""
    rng = random.Random(size)
    for number in range(30):
        words = " ".join(CLEAN[number : number + 5])[:size].split()[:-1]
        words.insert(rng.randrange(1, len(words)), "{}")
        yield " ".join(words)


def is_copy(removed, text):
    return any(one.sure for one in Recogniser([sketch(removed)]).find(text))


@sizes
@pytest.mark.parametrize("page", ["{}", BEFORE + "{}" + AFTER], ids=["alone", "in a page"])
@pytest.mark.parametrize(
    "entries", [(NAME, "Bertram Whitlock"), ("21 March 1887", "4 October 1893"), ("£150", "£2,375")]
)
def test_another_name_date_or_sum_makes_another_text(size, page, entries):
    held = [is_copy(one.format(entries[0]), page.format(one.format(entries[1]))) for one in forms(size)]
    assert sum(held) <= 3


@sizes
@pytest.mark.parametrize("count", [1, 2, 5])
def test_scattered_misreadings_make_no_other_text(size, count):
    rng = random.Random(count)
    for text in (one.format(NAME) for one in forms(size)):
        misread = list(text)
        for at in rng.sample([at for at, letter in enumerate(text) if letter.isalpha()], count):
            misread[at] = rng.choice("aceilnorstu")
        assert is_copy(text, "".join(misread))


@sizes
def test_a_misread_name_a_page_number_or_a_lost_headline_makes_no_other_text(size):
    for text in (one.format(NAME) for one in forms(size)):
        assert is_copy(text, text.replace(NAME, "Zcbnlon Qnillfeather"))
        assert is_copy(text, text + "\n12") and is_copy(text + "\n12", text)
        assert is_copy("THE QUAY INFORMER.\n\n" + text, BEFORE + text + AFTER)
