import math
import random
import shutil
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from rank_bm25 import BM25Okapi
from rapidfuzz.distance import Levenshtein

from reticent import Archive, Document, Filters, Settings
from reticent.index.indexer import Indexer
from reticent.runtime.errors import UsageError
from reticent.text.terms import grams, plain_words
from reticent.text.views import words

BY_WORDS = Settings().changed({"retrieval.dense": False})
rng = random.Random(0)
WORDS = ["".join(rng.choices("abcdefgh", k=rng.randint(2, 4))) for _ in range(400)]


class Lucene(BM25Okapi):
    """rank-bm25 with the IDF that tantivy uses."""

    def _calc_idf(self, holding):
        self.idf = {
            term: math.log(1 + (self.corpus_size - n + 0.5) / (n + 0.5)) for term, n in holding.items()
        }


def document(number):
    """Two passages, short enough for tantivy to keep their lengths exactly."""
    first, second = (" ".join(rng.choices(WORDS, k=rng.randint(1, 5))) for _ in range(2))
    text = f"{first} {second}"
    date = [None, "1850", "1860-05", "1870-05-05"][number % 4]
    cuts = (0, len(first)), (len(first) + 1, len(text))
    return Document(
        f"d{number:04}", text, ["en", "de", "fr"][number % 3], date, "AB"[number % 5 == 0], cuts=cuts
    )


DOCUMENTS = [document(number) for number in range(3000)]


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """Added in parts, with clustered vectors in five compressed blocks and a rest."""
    settings = BY_WORDS.changed({"index.block": 1024})
    with Archive(tmp_path_factory.mktemp("archive"), settings, create=True) as archive:
        for first in range(0, len(DOCUMENTS), 1000):
            archive.add(DOCUMENTS[first : first + 1000])
        indexer = Indexer(archive.store, settings)
        indexer.vectors.write(0, VECTORS)
        indexer.compress()
        assert len(indexer.vectors.blocks()) == 5
        yield archive


def test_a_language_is_the_same_however_a_document_or_a_filter_spells_it(tmp_path):
    with Archive(tmp_path, BY_WORDS, create=True) as archive:
        archive.add(
            [Document("a", "Markt", "de-CH"), Document("b", "Markt", "German"), Document("c", "x", "en")]
        )
        assert [document.language for document in archive.documents()] == ["de", "de", "en"]
        for spelling in ("de", "DE", "ger"):
            assert archive.searched(Filters(languages=(spelling,))).documents == 2


def indexed(passage):
    return grams(f"{passage.text} {passage.publication} {(passage.date or '')[:4]}")


def unit_vectors(count, seed):
    numbers = np.random.default_rng(seed)
    centres = np.random.default_rng(0).normal(size=(30, 32))
    vectors = centres[numbers.integers(30, size=count)] + numbers.normal(size=(count, 32))
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


VECTORS = unit_vectors(2 * len(DOCUMENTS), 1)
FILTERS = [
    (None, lambda p: True),
    (Filters(languages=("de", "fr")), lambda p: p.language != "en"),
    (Filters(publications=("A",)), lambda p: p.publication == "A"),
    (Filters("1850-06-01", "1860-05-01"), lambda p: p.date in ("1850", "1860-05")),
    (
        Filters("1870", None, ("B",), ("en",)),
        lambda p: (p.date, p.publication, p.language) == ("1870-05-05", "B", "en"),
    ),
    (Filters(publications=("' OR 1 --",)), lambda p: False),
]


@pytest.fixture(scope="module")
def passages(archive):
    return archive.index.passages(range(len(VECTORS)))


def test_bm25_scores_are_those_of_rank_bm25(archive, passages):
    oracle = Lucene([indexed(passage) for passage in passages], k1=1.2)
    for first in range(0, 30, 3):
        terms = dict.fromkeys(grams(" ".join(WORDS[first : first + 3])), 1.0)
        expected = oracle.get_scores(list(terms))
        found = archive.index.lexical(terms, 20)
        assert [score for _, score in found] == pytest.approx(sorted(expected)[::-1][:20], rel=1e-4)
        assert [expected[id] for id, _ in found] == pytest.approx([score for _, score in found], rel=1e-4)
        doubled = archive.index.lexical_scores(dict.fromkeys(terms, 2), range(300))
        assert doubled == pytest.approx(2 * expected[:300], rel=1e-4)


def test_whole_stories_are_scored_like_rank_bm25_scores_them(archive):
    oracle = Lucene([grams(f"{d.text} {d.publication} {(d.date or '')[:4]}") for d in DOCUMENTS], k1=1.2)
    terms = dict.fromkeys(grams(DOCUMENTS[5].text), 1.0)
    expected = oracle.get_scores(list(terms))
    own = archive.index.passages_of(["d0005"])["d0005"]
    [(ids, score)] = archive.index.stories(terms, 1)
    assert (list(ids), score) == (own, pytest.approx(expected[5], rel=0.02))
    assert archive.index.story_scores(terms, own[-1:]) == pytest.approx([expected[5]], rel=0.02)


def test_the_baseline_is_rank_bm25_over_plain_words(archive, passages):
    expected = BM25Okapi([plain_words(passage.text) for passage in passages]).get_scores(WORDS[:3])
    found = archive.index.words(WORDS[:3], 10)
    assert [score for _, score in found] == sorted(expected)[::-1][:10] == [expected[id] for id, _ in found]


def test_skipping_common_terms_lowers_scores_and_keeps_the_best_passage_in_reach(archive, passages):
    with Archive(archive.path, BY_WORDS.changed({"index.postings": 300})) as frugal:
        for passage in [passage for passage in passages if len(passage.text) > 18][:10]:
            terms = dict.fromkeys(indexed(passage), 1.0)
            ((id, score),) = archive.index.lexical(terms, 1)
            assert dict(frugal.index.lexical(terms, 5))[id] < score
            assert frugal.index.lexical_scores(terms, [id]) == pytest.approx([score])


def test_common_terms_are_searched_where_the_rare_ones_find_too_little(archive, passages):
    terms = dict.fromkeys(indexed(passages[2]), 1.0)
    with Archive(archive.path, BY_WORDS.changed({"index.postings": 1})) as frugal:
        assert frugal.index.lexical(terms, 1000) == archive.index.lexical(terms, 1000)


@pytest.mark.parametrize(("filters", "passes"), FILTERS)
def test_filters_are_exact_in_every_retriever(archive, passages, filters, passes):
    index, allowed = archive.index, np.array([passes(passage) for passage in passages])
    terms = dict.fromkeys(grams(" ".join(WORDS[:20])), 1.0)
    everything = index.lexical(terms, len(passages))
    assert [id for id, _ in index.lexical(terms, 10, filters)] == [id for id, _ in everything if allowed[id]][
        :10
    ]
    assert all(allowed[id] for id, _ in index.words(WORDS[:20], 50, filters))
    assert index.searched(filters).documents == allowed.sum() / 2
    kept = []
    for query in unit_vectors(10, 2):
        found = dict(index.dense(query, 20, filters))
        exact = [id for id in np.argsort(-(VECTORS @ query)) if allowed[id]][:20]
        assert len(found) == len(exact) and allowed[list(found)].all()
        assert list(found.values()) == pytest.approx(VECTORS[list(found)] @ query, abs=1e-6)
        kept += [id in found for id in exact]
    assert sum(kept) >= 0.95 * len(kept)


@pytest.mark.parametrize("filters", [Filters("never"), Filters("1900", "1800")])
def test_impossible_dates_are_a_wrong_call(archive, filters):
    with pytest.raises(UsageError):
        archive.searched(filters)


def test_the_vocabulary_finds_all_near_words_with_their_counts(archive):
    counts = Counter(word for document in DOCUMENTS for word in words(document.text))
    for edits in (1, 2):
        near = {word: n for word, n in counts.items() if Levenshtein.distance(word, "abcd") <= edits}
        assert dict(archive.index.similar_words("abcd", edits)) == near
    assert archive.index.word_frequency(WORDS[0]) == counts[WORDS[0]]


def test_a_large_vocabulary_is_searched_within_one_edit(archive):
    with Archive(archive.path, archive.settings.changed({"index.vocabulary": 100})) as large:
        assert large.index.similar_words("abcd", 2) == archive.index.similar_words("abcd", 1) != []


def test_a_rough_search_gives_exact_scores_and_most_of_the_best(archive):
    for query in unit_vectors(10, 3):
        best, rough = (dict(archive.index.dense(query, 20, rough=rough)) for rough in (False, True))
        assert list(rough.values()) == pytest.approx(VECTORS[list(rough)] @ query, abs=1e-6)
        assert len(best.keys() & rough.keys()) > 10


def test_statistics_count_by_year(archive):
    statistics = archive.statistics()
    assert (statistics.documents, statistics.passages) == (3000, 6000)
    assert statistics.publications == {"A": 2400, "B": 600}
    assert [(year.year, year.documents) for year in statistics.years] == [
        (y, 750) for y in (1850, 1860, 1870, None)
    ]


@pytest.mark.parametrize("number", [7, 2990], ids=["compressed", "exact"])
def test_a_withdrawn_document_is_found_by_no_retriever(archive, tmp_path, number):
    def found(index):
        ids = [id for id, _ in index.lexical(terms, 50) + index.dense(VECTORS[2 * number], 50)]
        ids += [story[0] for story, _ in index.stories(terms, 5)]
        return [passage.document for passage in index.passages(ids)]

    gone = DOCUMENTS[number]
    terms = dict.fromkeys(grams(gone.text), 1.0)
    with Archive(shutil.copytree(archive.path, tmp_path / "copy"), archive.settings) as copy:
        assert found(copy.index).count(gone.id) >= 3
        copy.withdraw(gone.id)
        assert gone.id not in found(copy.index)
        assert copy.check(repair=False).problems == ()


def test_overlapping_passages_count_their_shared_words_once(tmp_path):
    with Archive(tmp_path, BY_WORDS, create=True) as archive:
        archive.add([Document("d", "one two three", "en", cuts=((0, 7), (4, 13)))])
        assert archive.index.word_frequency("two") == 1


def test_equal_scores_rank_by_document_whatever_the_order_of_ingest(tmp_path):
    twins = [replace(DOCUMENTS[0], id=f"t{number:02}") for number in range(60)]
    with Archive(tmp_path, BY_WORDS, create=True) as archive:
        archive.add(reversed(twins))
        best = archive.index.lexical(dict.fromkeys(grams(twins[0].text), 1.0), 3)
        assert [p.document for p in archive.index.passages(id for id, _ in best)] == ["t00", "t01", "t02"]
