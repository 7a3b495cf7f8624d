import pytest

from reticent.corpora.questions import Gold, Question
from reticent.eval.judging.judge import Judge, exact_match, f1, holds, is_legible
from reticent.records.answers import Finding
from reticent.records.citations import Citation

CLEAN = "The poet wrote the verses on 8. Mai 1849 in the town of Clermont-Ferrand, and then left."
OCR = "Tbe poet wrote tbe verses on S. Mai 184Ü in tbe town of Clerrnont-Ferraud, and tben left."
JUDGE = Judge({"d": OCR, "other": CLEAN}, {"d": CLEAN})


def asking(answer):
    start = CLEAN.index(answer)
    return Question("q", "?", answers=(answer,), evidence=(Gold("d", start, start + len(answer)),))


def cite(quote, text=OCR, document="d"):
    return Citation(document, 1, text.index(quote), text.index(quote) + len(quote), quote)


def finding(answer, quote=OCR, text=OCR, document="d"):
    start = text.index(answer)
    return Finding(answer, start, start + len(answer), 0.9, (cite(quote, text, document),))


def test_a_hit_covers_four_fifths_of_the_carried_span():
    question = asking("Clermont-Ferrand")
    assert JUDGE.is_hit(question, cite("of Clerrnont-Ferr"))
    assert not JUDGE.is_hit(question, cite("of Clerrnont-Fer"))
    assert not JUDGE.is_hit(question, cite(CLEAN, CLEAN, "other"))


def test_legible_needs_the_same_digits_and_most_letters():
    assert not JUDGE.legible(asking("8. Mai 1849"))
    assert JUDGE.legible(asking("Clermont-Ferrand"))
    assert is_legible("abcdefgxyz", "ÀBCDEFGHIJ")
    assert not is_legible("abcdefwxyz", "abcdefghij")


def test_a_misread_answer_is_right_if_legible_hit_and_half_covered():
    question = asking("Clermont-Ferrand")
    assert JUDGE.is_right(question, finding("Clerrnont"))
    assert not JUDGE.is_right(question, finding("of Clerrnont", quote="town of Clerrnont"))
    assert not JUDGE.is_right(asking("8. Mai 1849"), finding("S. Mai 184Ü"))


def test_half_a_span_is_not_enough_without_all_its_digits():
    judge = Judge({"d": CLEAN}, {"d": CLEAN})
    assert not judge.is_right(asking("8. Mai 1849"), finding("Mai 1849", CLEAN, CLEAN))
    assert judge.is_right(asking("8. Mai 1849"), finding("on 8. Mai 1849 in", CLEAN, CLEAN))


@pytest.mark.parametrize(
    ("gold", "answer", "right"),
    [
        ("the federal councillor Hauser", "Hauser", True),
        ("the federal councillor Hauser", "councillor", False),
        ("the federal councillor Hauser", "the", False),
        ("the federal councillor Hauser", "Haus", False),
        ("was not found to be guilty", "guilty", False),
        ("didn't seem to be guilty", "guilty", False),
        ("a fine of 40 shillings and the costs", "costs", False),
        ("a fine of 40 shillings and the costs", "40", True),
    ],
)
def test_a_part_of_the_gold_span_is_right_if_it_keeps_digits_and_negations_and_adds_something(
    gold, answer, right
):
    text = f"It reads: {gold}."
    question = Question(
        "q", "Which councillor?", "en", answers=(gold,), evidence=(Gold("d", 10, 10 + len(gold)),)
    )
    assert Judge({"d": text}).is_right(question, finding(answer, text, text)) is right
    assert Judge({"d": text}).is_right(question, Finding(answer, 0, 0, 0.9, ())) is right


def test_from_another_document_only_a_long_gold_answer_itself_is_right():
    town = asking("Clermont-Ferrand")
    assert JUDGE.is_right(town, finding("Clermont-Ferrand", CLEAN, CLEAN, "other"))
    assert not JUDGE.is_right(town, finding("town of Clermont-Ferrand", CLEAN, CLEAN, "other"))
    assert not JUDGE.is_right(asking("poet"), finding("poet", CLEAN, CLEAN, "other"))
    assert JUDGE.is_right(asking("poet"), finding("poet"))


def test_every_answer_to_an_unanswerable_question_is_wrong():
    assert not JUDGE.is_right(Question("q", "?"), finding("poet"))


def test_without_a_twin_offsets_count_in_the_text_in_hand():
    start = OCR.index("Clerrnont")
    question = Question("q", "?", answers=("Clermont-Ferrand",), evidence=(Gold("d", start, start + 17),))
    assert Judge({"d": OCR}).is_right(question, finding("Clerrnont-Ferraud"))


@pytest.mark.parametrize(
    ("text", "answer", "held"),
    [
        ("in 1849.", "184", False),
        ("Ver¬\nsailles", "versailles", True),
        ("会议在北京举行", "北京", True),
        ("a", "?", False),
    ],
)
def test_answers_are_held_as_whole_words(text, answer, held):
    assert holds(text, answer) is held


def test_tolerant_scores_forgive_letters_but_never_numbers():
    assert not exact_match("Ferraud", ["Ferrand"])
    assert exact_match("Ferraud", ["Ferrand"], tolerant=True)
    assert not exact_match("March 1848", ["March 1849"], tolerant=True)
    assert not exact_match("15 pounds", ["1.5 pounds"], tolerant=True)
    assert f1("Marcb 1848", ["March 1849"]) == 0
    assert f1("Marcb 1848", ["March 1849"], tolerant=True) == 0.5
