"""Real models, on texts that they were not trained on."""

import pytest

from reticent import Archive, Document, Filters, Settings
from reticent.cli.display import show_answer
from reticent.generation import answer_spans as spans
from reticent.runtime.errors import UsageError

FILLER = (
    "The court was crowded, and several witnesses were examined at great length as to the state of the road. "
)
TRIAL = (
    "Jabez Thornleigh, a drover, was indicted for stealing four heifers from a field at Coldharbour. "
    f"{FILLER * 3}The counsel for the defence urged that the night was dark, and that no one had seen "
    "the cattle go. "
    f"{FILLER * 3}The jury found the prisoner guilty, and he was sentenced to seven years' transportation."
)
COLUMN = (
    "Obadiah Crake was convicted of stealing a watch, and sentenced to twelve months' imprisonment.—"
    "Lucy Penhale was charged with stealing a shawl, and was acquitted.—"
    "Caleb Rudge was convicted of stealing two fowls, and sentenced to six weeks' hard labour."
)


@pytest.fixture(scope="module")
def courts(tmp_path_factory):
    with Archive(tmp_path_factory.mktemp("courts"), create=True) as archive:
        archive.add([Document("trial", TRIAL, "en"), Document("column", COLUMN, "en")])
        yield archive


@pytest.fixture(scope="module")
def demo(demo_archive):
    with Archive(demo_archive) as archive:
        yield archive


def test_an_outcome_far_from_the_name_is_cited_with_the_name(courts):
    answer = courts.ask("What sentence did Jabez Thornleigh get?", min_confidence=0)
    said, who = answer.citations
    assert "seven years" in answer.answer and answer.answer in said.quote and "Thornleigh" in who.quote
    assert all(TRIAL[one.start : one.end] == one.quote for one in answer.citations)


def test_a_fact_belongs_to_its_own_item(courts):
    assert "six weeks" in courts.ask("What sentence did Caleb Rudge get?", min_confidence=0).answer
    assert "acquitted" in courts.ask("What happened to Lucy Penhale?", min_confidence=0).answer
    assert "acquitted" in courts.ask("Was Lucy Penhale convicted?", min_confidence=0).answer


@pytest.mark.parametrize(
    ("question", "name", "sound"),
    [
        (
            "Who was appointed librarian of the Manchester Free Library?",
            "Manchester",
            "Who was appointed librarian of the Free Library?",
        ),
        ("How many Roman coins were found at Bath?", "Bath", "How many Roman coins were found?"),
        (
            "Quel architecte a dressé les plans des Halles de Paris ?",
            "Paris",
            "Quel architecte a dressé les plans des halles ?",
        ),
    ],
)
def test_a_name_that_the_source_lacks_lowers_the_confidence_and_is_named(demo, question, name, sound):
    answer = demo.ask(question, min_confidence=1)
    assert name in answer.missing_names and name in answer.message
    assert answer.candidate.confidence < min(demo.ask(sound).candidate.confidence - 0.2, 0.7)


def test_a_misspelt_name_in_keywords_is_still_the_name(courts):
    assert "seven years" in courts.ask("thornliegh sentence", min_confidence=0).answer
    assert not courts.ask("thornliegh sentence", min_confidence=1).missing_names


def test_each_window_is_read_once_and_the_preset_fast_has_no_second_reader(demo, monkeypatch):
    read, extract = [], spans.extract
    monkeypatch.setattr(
        spans, "extract", lambda *given: read.extend((given[2], text) for text in given[1]) or extract(*given)
    )
    question = "Who designed the lighthouse on Gannet Point?"
    assert "Harrowgate" in demo.ask(question).answer
    assert len(read) == len(set(read)) and {kind for kind, _ in read} == {"reading", "spans"}
    read.clear()
    with Archive(demo.path, Settings.load("fast")) as fast:
        assert "Harrowgate" in fast.ask(question).answer
        assert fast.pipeline_fingerprint != demo.pipeline_fingerprint
    assert {kind for kind, _ in read} == {"reading"}
    assert len(list(demo.path.glob("indexes/*/recipe.json"))) == 1


def test_a_second_part_of_a_question_is_never_answered_from_another_story(demo):
    answer = demo.ask(
        "Who designed the lighthouse on Gannet Point and how much did it cost?", min_confidence=0
    )
    assert answer.status == "answered" and not answer.further


def test_a_filter_by_date_says_how_many_undated_documents_it_left_out(courts):
    filters = Filters(date_from="1850")
    assert courts.ask("Who was Jabez Thornleigh?", filters=filters).searched.undated == 2
    assert courts.search("Who was Jabez Thornleigh?", filters=filters).undated == 2
    assert courts.ask("Who was Jabez Thornleigh?").searched.undated == 0


def test_a_possible_answer_leads_the_terminal_with_no_denial(courts, capsys):
    show_answer(courts.ask("What sentence did Caleb Rudge get?", min_confidence=1))
    said = " ".join(capsys.readouterr().out.split())
    assert said.startswith("Possible answer:") and "Refused" not in said
    assert "six weeks" in said.partition("[[")[2].partition("]]")[0]


def test_a_weekday_comes_with_its_date(demo):
    assert demo.ask("When was the new lighthouse on Gannet Point first lit?").inferred_date == "1887-03-19"


def test_garbled_numbers_and_nonsense_are_never_answered(demo):
    assert (
        demo.ask("What is the estimated cost of the reservoir on Curlew Moor?").reason
        == "unreadable_evidence"
    )
    assert demo.ask("asdf qwer zxcv uiop").reason == "no_evidence"
    assert demo.ask("x" * 1000).status == "refused"
    with pytest.raises(UsageError, match="Shorten"):
        demo.ask("ﷺ" * 1000)


def test_the_part_of_a_letter_that_was_answered_is_shown(demo):
    answer = demo.ask(
        "My grandmother told us that her father worked on the railways. " * 4 + "Who designed the lighthouse?"
    )
    assert "Harrowgate" in answer.answer and answer.read_as == "Who designed the lighthouse?"
