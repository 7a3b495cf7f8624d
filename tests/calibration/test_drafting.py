import pytest

from reticent import Archive, Document, Drafting, ReticentError
from reticent.corpora.layouts.question_files import load_questions
from tests.chat_server import completion, serving

TEXT = "The lighthouse on Gannet Point was lit last night for the first time."
TEXT += " It was designed by Edmund Harrowgate, of Leith. Its lamp can be seen for eighteen miles."
SOUND = "Who designed the lighthouse?", "Edmund Harrowgate", "Who paid for the lighthouse?"


@pytest.fixture
def drafted(tmp_path):
    def draft(*replies):
        with serving(*map(completion, replies)) as server:
            archive = Archive(tmp_path / "archive", server.settings(), create=True)
            archive.add([Document("light", TEXT, "en")])
            return archive, Drafting(archive), Drafting(archive).write(1)

    return draft


def test_a_draft_has_its_gated_answer_a_near_miss_and_its_author(drafted, tmp_path):
    _, drafting, outcomes = drafted(*SOUND)
    assert (outcomes, drafting.save(tmp_path / "q.jsonl")) == ({"drafted": 1}, 2)
    asked, miss = load_questions(tmp_path / "q.jsonl")
    assert TEXT[slice(*asked.evidence[0][1:])] == asked.answers[0] == SOUND[1]
    assert not miss.answerable and (miss.group, miss.split) == (asked.group, asked.split)
    assert asked.written_by == "model-written (mock), unchecked"


@pytest.mark.parametrize(
    ("replies", "outcome"),
    [
        ((SOUND[0], "Agnes Thorne"), "answer not in the passage"),
        ((*SOUND[:2], "Why?"), "no near miss of the same form"),
    ],
)
def test_a_faulty_draft_is_counted_and_not_kept(drafted, replies, outcome):
    _, drafting, outcomes = drafted(*replies)
    assert outcomes == {"drafted": 0, outcome: 1} and drafting.drafts() == []


def test_staff_edit_accept_and_drop_and_a_withdrawal_hides_the_drafts(drafted):
    archive, drafting, _ = drafted(*SOUND)
    asked, miss = drafting.drafts()
    with pytest.raises(ReticentError, match="not in the passage"):
        drafting.review(asked.id, "accepted", answer="Glasgow")
    drafting.review(asked.id, "accepted", question="Where was its designer from?", answer="leith")
    drafting.review(miss.id, "dropped")
    assert [(one.question, one.answers) for one in drafting.questions()] == [
        ("Where was its designer from?", ("Leith",))
    ]
    archive.withdraw("light")
    assert drafting.questions() == []
