from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from reticent.ingest.passages import cut, embedded_text
from reticent.models.embedder import load_embedder
from reticent.settings import Settings

PIECES = [
    "Wort",
    "Waſſer⸗\nrecht",
    "ﬁn",
    "uͤ",
    ". ",
    ", ",
    " ",
    "\n\n",
    "سلام",
    "上海",
    "𝔄",
    "1½",
    "x" * 70,
    "\u200f",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=120).map("".join)
SMALL = Settings().changed({"passages.characters": 100, "passages.tokens": 32})


def letters(text):
    return "".join(filter(str.isalnum, text))


@given(TEXTS)
def test_passages_hold_every_letter_once_and_in_order(text):
    spans = cut(text, SMALL)
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert all(one.end <= following.start for one, following in pairwise(spans))
    assert letters("".join(text[start:end] for start, end in spans)) == letters(text)


@given(TEXTS)
def test_a_passage_fits_its_limits(text):
    embedder = load_embedder(SMALL.models)
    for start, end in cut(text, SMALL):
        assert end - start <= 100
        assert len(embedder.token_starts(embedded_text(text[start:end], SMALL))) + embedder.overhead <= 32


def test_a_passage_ends_with_a_sentence_where_it_can():
    sentence = "The brig struck the reef and sank at dawn."
    text = " ".join([sentence] * 40)
    passages = [text[start:end] for start, end in cut(text, Settings())]
    assert len(passages) > 2
    assert all(passage.startswith("The") and passage.endswith("dawn.") for passage in passages)


@given(st.integers(0, 300))
def test_the_baseline_takes_80_words_every_60(count):
    text = " ".join(map(str, range(count)))
    passages = [text[start:end].split() for start, end in cut(text, Settings.load("baseline"))]
    assert [int(words[0]) for words in passages] == list(range(0, 60 * len(passages), 60))
    assert all(len(words) == 80 for words in passages[:-1])
    assert {word for words in passages for word in words} == set(text.split())
