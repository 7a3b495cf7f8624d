import json
from pathlib import Path

import pytest

from reticent import Archive, Settings
from reticent.models import cache
from reticent.query.question import ParsedQuestion
from reticent.records.documents import Document, Passage
from reticent.records.evidence import Filters
from reticent.retrieval.fusion import by_ranks
from reticent.retrieval.pool import Ranked
from reticent.retrieval.query import Query
from reticent.retrieval.rerank import rerank
from reticent.runtime.errors import UsageError
from reticent.settings.profile import BUILT_IN

DEMO = Path(__file__).parents[2] / "reticent/corpora/demo"
LIGHTHOUSE = "Who designed the lighthouse on Gannet Point?"
OFF = {name: False for name, value in Settings().expansion if value is True}
TEXTS = {
    "misread": "The Governrnent has sent a letter.",
    "split": "A new light house was opened.",
    "old": "Er zahlte zehn Thaler.",
    "cognate": "Die Kommission tagte gestern.",
    "named": "Yesterday Penhallow came ashore.",
}


@pytest.fixture(scope="module")
def archive(demo_archive):
    with Archive(demo_archive) as opened:
        yield opened


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small") / "archive"
    fairs = [Document(year, "The fair was opened by the mayor.", date=year) for year in ("1850", "1870")]
    with Archive(folder, create=True) as created:
        created.add([*(Document(id, text) for id, text in TEXTS.items()), *fairs])
    return folder


def searched(folder, question, **expansion):
    with Archive(folder, Settings().changed({"expansion": OFF | expansion})) as opened:
        return opened.search(question, 10)


@pytest.mark.parametrize(
    ("part", "question", "document", "term"),
    [
        ("ocr_variants", "What did the government do?", "misread", "governrnent"),
        ("ocr_variants", "Where is the lighthouse?", "split", "light house"),
        ("spelling", "Wie viele Taler?", "old", "thaler"),
        ("cognates", "When did the commission meet?", "cognate", "kommission"),
        ("names", "Where is Penhallow?", "named", "penhallow"),
    ],
)
def test_each_expansion_explains_its_hits_and_can_be_switched_off(small, part, question, document, term):
    found = searched(small, question, **{part: True})
    assert term in found.terms[part]
    assert part in next(hit.found_by for hit in found.hits if hit.passage.document == document)
    without = searched(small, question)
    assert not without.terms
    assert not any(part in hit.found_by for hit in without.hits)


def test_a_plentiful_word_is_not_looked_up_for_near_spellings(small, monkeypatch):
    with Archive(small) as opened:
        assert ("thaler", 1) in Query(ParsedQuestion("taler"), opened.index, opened.settings, Filters()).near(
            "taler"
        )
        monkeypatch.setattr(opened.index, "word_frequency", lambda word: 10_000)
        assert Query(ParsedQuestion("taler"), opened.index, opened.settings, Filters()).near("taler") == [
            ("taler", 10_000)
        ]


@pytest.mark.parametrize("year", ["1850", "1870"])
def test_a_year_in_the_question_favours_its_documents_and_excludes_none(small, year):
    first, second = searched(small, f"Who opened the fair in {year}?", dates=True).passages[:2]
    assert first.document == year
    assert second.text == first.text


def test_feedback_borrows_words_of_other_languages(demo_archive):
    found = searched(demo_archive, "Which engineer built the iron bridge?", feedback=True)
    assert found.terms["feedback"]
    assert any("feedback" in hit.found_by for hit in found.hits)


def test_a_named_entity_model_chooses_the_names(small):
    found = searched(
        small, "Penhallow came ashore on which day?", names=True, ner_model="dslim/bert-base-NER"
    )
    assert found.terms["names"] == ("penhallow",)


def test_most_demo_questions_find_their_document_in_any_language(archive):
    questions = [json.loads(line) for line in (DEMO / "questions.jsonl").read_text("utf-8").splitlines()]
    across = [question for question in questions if question["kind"] == "cross_lingual"]
    found = [
        question["evidence"][0]["document"]
        in {p.document for p in archive.search(question["question"]).passages}
        for question in across
    ]
    assert sum(found) >= 0.9 * len(across) > 0


def test_hits_are_verbatim_bounded_and_ordered(archive):
    found = archive.search(LIGHTHOUSE, 20)
    for passage in found.passages:
        assert archive.document(passage.document).text[passage.start : passage.end] == passage.text
        assert len(passage.text) <= 600
    assert [hit.score for hit in found.hits] == sorted((hit.score for hit in found.hits), reverse=True)
    assert found.hits[:5] == archive.search(LIGHTHOUSE, 5).hits


def test_filters_apply_before_the_top_is_taken(archive):
    found = archive.search(LIGHTHOUSE, 3, Filters(languages=("fr",)))
    assert [passage.language for passage in found.passages] == ["fr"] * 3


def test_a_result_does_not_depend_on_the_cache(archive):
    warm = [archive.ask(LIGHTHOUSE, min_confidence=0) for _ in range(2)][1], archive.search(LIGHTHOUSE)
    with cache.cold():
        assert (archive.ask(LIGHTHOUSE, min_confidence=0), archive.search(LIGHTHOUSE)) == warm


@pytest.mark.parametrize("question", ['"a" AND (b:* OR', "</s> ?", "?!", "灯台", "1"])
def test_any_text_is_a_question(archive, question):
    assert archive.ask(question).status == "refused"


@pytest.mark.parametrize("question", [" ", "long " * 300])
def test_an_empty_or_endless_question_is_a_wrong_call(archive, question):
    with pytest.raises(UsageError, match="question"):
        archive.search(question)


def test_rank_fusion_rewards_agreement():
    fused = by_ranks([[1, 2], [3, 2]])
    assert fused == {1: 1 / 61, 2: 2 / 62, 3: 1 / 61}


@pytest.mark.parametrize(
    ("fused", "logits", "stopped", "rounds", "first"),
    [
        ([20, 0, 0, 0, 0, 0, 0], [5, 0, 0, 0, 0, 0, 0], "decisive", 1, 0),
        ([0] * 7, [-1, -2, -9, -9, 0, 0, 0], "no_improvement", 2, 0),
        ([0] * 7, [-9, -8, -7, -6, -5, -4, 0], "last_round", 3, 5),
        ([0] * 3, [-9, -8, -7], "exhausted", 2, 2),
    ],
)
def test_rounds_say_why_they_stopped(fused, logits, stopped, rounds, first):
    ranked = [Ranked(id, Passage("d", 1, id, id + 1, "x"), score) for id, score in enumerate(fused)]
    result = rerank(
        ranked, lambda some: [logits[p.start] for p in some], {"fused": 1, "relevance": 1}, 2, 3, 4
    )
    assert (result.stopped, result.rounds, result.ranked[0].id) == (stopped, rounds, first)
    assert len(result.ranked) == len(ranked)


def test_refitted_weights_are_another_pipeline_to_a_calibration(small, tmp_path):
    def fingerprint(profile):
        (tmp_path / "profile.json").unlink(missing_ok=True)
        (tmp_path / "profile.json").write_text(profile)
        with Archive(small, tmp_path / "profile.json") as archive:
            return archive.pipeline_fingerprint

    with Archive(small) as archive:
        known, built_in = archive.pipeline_fingerprint, BUILT_IN.read_text()
    assert fingerprint(built_in) == known != fingerprint(built_in.replace('"fused": ', '"fused": -'))
