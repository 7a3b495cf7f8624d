import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reticent.corpora.layouts.question_files import load_questions
from reticent.corpora.questions import Gold, Question, write_questions
from reticent.runtime.errors import InputError

MASTER = Question("7", "Who was master?", "en", ("Penhallow",), (Gold("wreck", 4, 13),), split="test")
ROW = "7,Who was master?,en,Penhallow,wreck,4,13,test"
HEADER = "id,question,language,answer,document,start,end,split"


def load(tmp_path, text, name="questions.csv"):
    (tmp_path / name).write_text(text, encoding="utf-8", newline="")
    return load_questions(tmp_path / name)


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}\n{ROW}\n",
        f"\ufeff{HEADER}\r\n{ROW}\r\n,,,,,,,\r\n",
        f"{HEADER}\n{ROW}\n".replace(",", ";"),
        f"Questions for the exhibition\n\n{HEADER.title()}\n{ROW}\n",
        f"{HEADER}\n7, Who was master? ,EN,Penhallow ,wreck,4.0,13.0,Test\n",
    ],
    ids=["plain", "windows", "semicolons", "titled", "typed"],
)
def test_a_spreadsheet_gives_the_same_question_however_it_was_saved(tmp_path, text):
    assert load(tmp_path, text) == [MASTER]


def test_a_cell_may_list_several_answers(tmp_path):
    (question,) = load(tmp_path, 'id,question,answers\n1,Who?,"[""Tobias"", ""Penhallow""]"\n')
    assert question.answers == ("Tobias", "Penhallow")


def test_no_answers_column_differs_from_an_empty_one(tmp_path):
    (unlabelled,) = load(tmp_path, "id,question\n1,Who?\n")
    (unanswerable,) = load(tmp_path, "id,question,answers\n1,Who?,\n")
    assert not unlabelled.labelled
    assert unanswerable.labelled and not unanswerable.answerable


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"id": 1, "question": "Who?"}, {"id": "1", "question": "When?"}], r'line 2: the id "1" .* line 1'),
        ([{"id": 1, "question": " "}], "line 1: the question is empty"),
        ([{"id": 1, "question": "Who?", "answers": "['a', b]"}], "double quotes"),
        ([{"id": 1, "question": "Who?", "answers": [{"name": "a"}]}], "Give it as text"),
        ([{"id": 1, "question": "Who?", "start": 1, "end": 2}], "needs a document"),
        ([{"id": 1, "question": "Who?", "document": "d", "start": 5, "end": 5}], "must be the larger"),
        ([{"id": 1, "question": "Who?", "document": "d", "start": "1.200", "end": 1300}], "plain digits"),
    ],
)
def test_a_bad_row_is_named_with_its_remedy(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, "\n".join(map(json.dumps, rows)), "questions.jsonl")


def test_a_file_without_questions_is_an_error(tmp_path):
    with pytest.raises(InputError, match=r"questions\.csv"):
        load(tmp_path, "id,question\n")


words = st.text(st.characters(codec="utf-8"), min_size=1).map(str.strip).filter(bool)


@given(id=words, text=words, answers=st.lists(words, max_size=3, unique=True), start=st.integers(0, 10**6))
def test_questions_come_back_as_written(tmp_path_factory, id, text, answers, start):
    evidence = (Gold(id, start, start + 1),) if answers else ()
    question = Question(id, text, answers=tuple(answers), evidence=evidence)
    path = tmp_path_factory.getbasetemp() / "written.jsonl"
    write_questions(path, [question])
    assert load_questions(path) == [question]


WHO, TRUE = "Who designed it?", "Edmund Harrowgate"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("old.jsonl", {"question": WHO, "contexts": ["…"], "answer": "Agnes", "ground_truth": TRUE}),
        ("older.jsonl", {"question": WHO, "answer": "Agnes", "ground_truths": [TRUE]}),
        ("new.jsonl", {"user_input": WHO, "response": "Agnes", "reference": TRUE}),
        ("columns.json", {"question": [WHO], "answer": ["Agnes"], "ground_truth": [TRUE]}),
        (
            "viewer.json",
            {"features": [], "rows": [{"row_idx": 0, "row": {"question": WHO, "answer": [TRUE]}}]},
        ),
        ("squad.jsonl", {"question": WHO, "answers": {"text": [TRUE], "answer_start": [3]}}),
        ("trivia.jsonl", {"question": WHO, "answer": {"value": TRUE, "aliases": [TRUE]}}),
        ("hotpot.json", [{"_id": "1", "question": WHO, "answer": TRUE, "context": [["T", ["S."]]]}]),
        ("pandas.csv", f"question,ground_truths\n{WHO},['{TRUE}']\n"),
        ("shelf.csv", f"question,answer,reference\n{WHO},{TRUE},MS 12\n"),
    ],
)
def test_the_truth_is_read_from_files_as_researchers_have_them(tmp_path, name, text):
    (question,) = load(tmp_path, text if isinstance(text, str) else json.dumps(text), name)
    assert (question.id, question.question, question.answers) == ("1", WHO, (TRUE,))


def test_what_a_system_said_is_no_label(tmp_path):
    (question,) = load(tmp_path, json.dumps({"question": WHO, "contexts": [], "answer": "Agnes"}), "q.jsonl")
    assert not question.labelled and not question.answers


def test_a_list_as_numpy_prints_it_is_not_run_together(tmp_path):
    assert load(tmp_path, "question,answers\nWho?,['a' 'b']\n")[0].answers == ("a", "b")


def test_a_text_file_has_a_question_a_line(tmp_path):
    questions = load(tmp_path, "\ufeffWho, and when?\r\n\r\nWhy?\r\n", "asked.txt")
    assert [(one.id, one.question) for one in questions] == [("1", "Who, and when?"), ("2", "Why?")]
