from dataclasses import replace

import pytest

from reticent import Answer, Settings
from reticent.generation.answering import read
from reticent.generation.candidates import Candidate, Quote
from reticent.generation.readers.language_model import LanguageModelReader
from reticent.generation.readers.lookup import load_reader
from reticent.records.documents import Passage
from reticent.runtime.errors import ModelError

BRIDGE = (
    "The new iron bridge over the Lauter was opened on Monday. The bridge was built by Konrad Felsenegger, "
    "and cost 86,000 marks. A band played until the evening."
)
BUILDER, COST = "Who built the bridge over the Lauter?", "How much did the bridge over the Lauter cost?"
THRESHOLD = Settings().reading.min_confidence


def evidence(*texts, language="en"):
    return [
        Passage(f"d{n}", 1, 50, 50 + len(text), text, language, f"187{n}") for n, text in enumerate(texts)
    ]


def ask(question, *texts, threshold=THRESHOLD, language="en", reader=None):
    return read(reader or load_reader(Settings()), question, evidence(*texts, language=language)).at(
        threshold
    )


class Saying(LanguageModelReader):
    def __init__(self, *answers, stated=None, model="capable"):
        super().__init__(Settings().changed({"reading.reader": "chat", "chat.model": model}))
        self.answers, self.stated = answers, stated

    def propose(self, question, evidence, *, may_decline=True):
        return [Candidate(answer, (Quote(evidence[0].text),), stated=self.stated) for answer in self.answers]


def test_an_answer_is_a_short_span_of_whole_sentences_that_name_its_subject():
    answer = ask(BUILDER, "Rain fell all week.", BRIDGE, threshold=0.5)
    [citation] = answer.citations
    assert "Konrad Felsenegger" in answer.answer
    assert len(answer.answer) < 45
    assert citation.document == "d1"
    assert citation.quote == BRIDGE.removesuffix(" A band played until the evening.")
    assert BRIDGE[answer.start - 50 : answer.end - 50] == answer.answer


@pytest.mark.parametrize(
    ("language", "question", "before", "answer", "after"),
    [
        (
            "de",
            "Wer goss die Glocke?",
            "Am Sonntag regnete es. Die Glocke goß ",
            "Matthias Ro¬\nthen",
            ". Es war kalt.",
        ),
        ("ru", "Когда построили мост?", "Вчера шёл дождь. Мост построили в ", "1874", " году. Рынок закрыт."),
        ("it", "Quanto costò il ponte?", "Ieri pioveva. Il ponte costò ", "9000 lire", ". La banda suonò."),
        ("zh", "谁建造了这座桥？", "昨天下了大雨。这座桥由", "李春", "建造。市场今天关门。"),
        ("ar", "متى بني الجسر؟", "أمطرت السماء أمس. بني الجسر عام ", "1874", ". السوق مغلق اليوم."),
    ],
)
def test_other_languages_are_answered_as_printed(language, question, before, answer, after):
    text = before + answer + after
    given = ask(question, text, threshold=0, language=language).answer
    assert answer in given
    assert len(given) < len(text)


def test_a_fact_that_is_not_there_is_refused_with_the_passage_on_its_topic():
    answer = ask(
        "Who painted the new iron bridge over the Lauter?", "Rain fell all week.", BRIDGE.split(". ")[0]
    )
    assert (answer.reason, answer.answer, answer.citations) == ("insufficient_evidence", None, ())
    assert answer.nearest[0].document == "d1"


def test_a_false_premise_is_refused_with_the_passage_that_contradicts_it():
    text = "The council approved the plan for a covered market on Friday, by eleven votes to two."
    answer = ask("Why did the council reject the plan for a covered market?", BRIDGE, text)
    assert answer.reason == "insufficient_evidence"
    assert answer.nearest[0].quote == text


def test_nothing_relevant_is_no_evidence():
    assert ask("What is the melting point of tungsten?", BRIDGE).reason == "no_evidence"
    assert ask(BUILDER).reason == ask(BUILDER, " \n").reason == "no_evidence"


@pytest.mark.parametrize(
    ("question", "clean", "garbled"), [(COST, "86,000", "8G,0Ü0"), (BUILDER, "Felsenegger", "FeI$en^gger")]
)
def test_a_garbled_name_or_number_lowers_the_confidence_and_is_the_reason(question, clean, garbled):
    sound, damaged = (ask(question, text, threshold=0.9) for text in (BRIDGE, BRIDGE.replace(clean, garbled)))
    assert sound.status == "answered" and damaged.candidate.confidence < sound.confidence - 0.15
    assert damaged.reason == "unreadable_evidence"
    assert ask(question, BRIDGE.replace(clean, garbled), threshold=0).status == "answered"


def test_sources_that_disagree_are_both_shown_with_their_dates():
    answer = ask(COST, BRIDGE, BRIDGE.replace("86,000", "59,000"))
    assert answer.reason == "conflicting_evidence"
    assert {(c.date, "86,000" in c.quote) for c in answer.nearest} == {("1870", True), ("1871", False)}


def test_sources_that_agree_are_listed_apart():
    answer = ask(COST, BRIDGE, BRIDGE.replace("on Monday", "yesterday"))
    assert {c.document for c in (*answer.citations, *answer.agreeing)} == {"d0", "d1"}
    assert len(answer.citations) == 1


def test_the_threshold_decides_delivery_and_nothing_else():
    given = ask(BUILDER, BRIDGE, threshold=0)
    withheld = ask(BUILDER, BRIDGE, threshold=1)
    assert (withheld.reason, withheld.candidate) == ("low_confidence", given.candidate)
    assert (withheld.possible.marked.start, withheld.possible.marked.end) == (given.start, given.end)
    assert Answer.from_json(withheld.to_json(candidate=True)) == withheld
    assert ask(BUILDER, BRIDGE, threshold=given.confidence).status == "answered"


def test_a_language_model_has_its_own_confidence_and_the_default_reader_is_not_loaded(monkeypatch):
    monkeypatch.delattr("reticent.models.span_model.load_network")
    answer = ask("Who made the crossing?", BRIDGE, reader=Saying("Konrad Felsenegger", stated=0.93))
    assert (answer.answer, answer.confidence) == ("Konrad Felsenegger", 0.93)
    unsure = ask(BUILDER, BRIDGE, reader=Saying("Konrad Felsenegger", stated=0.3))
    assert unsure.reason == "low_confidence" and unsure.possible.parts()[1] == "Konrad Felsenegger"


def test_a_garbled_number_lowers_a_language_models_confidence():
    answer = ask(COST, BRIDGE.replace("86,000", "8G,0Ü0"), reader=Saying("8G,0Ü0 marks", stated=0.95))
    assert answer.reason == "unreadable_evidence"


@pytest.mark.parametrize(
    ("stated", "model"), [(None, "capable"), (1, "SmolLM2-135M-Instruct"), (1, "qwen3:0.6b")]
)
def test_a_small_model_or_one_without_a_confidence_is_trusted_as_far_as_the_evidence_goes(stated, model):
    right = ask(BUILDER, BRIDGE, reader=Saying("Konrad Felsenegger", stated=stated, model=model))
    wrong = ask("Who burnt the mill at Orrin?", BRIDGE, reader=Saying("A band", stated=stated, model=model))
    assert right.candidate.confidence > 0.5 > 0.2 > wrong.candidate.confidence


def test_a_reader_that_declines_or_invents_is_refused_for_that():
    assert ask(BUILDER, BRIDGE, reader=Saying()).reason == "reader_declined"
    assert ask(BUILDER, BRIDGE, threshold=0, reader=Saying("Gustave Eiffel")).reason == "ungrounded"


@pytest.mark.parametrize("text", ["x" * 2000, "\ufffd", ". . .", "Rain fell. " * 300 + BRIDGE, "</s> <mask>"])
def test_any_passage_gives_a_verbatim_quote_within_the_limit(text):
    [citation] = ask(BUILDER, text, threshold=0).citations
    assert text[citation.start - 50 : citation.end - 50] == citation.quote
    assert len(citation.quote) <= 400


def test_the_baseline_answers_with_a_sentence():
    settings = Settings().changed({"reading.reader": "sentence"})
    answer = read(load_reader(settings), BUILDER, [replace(evidence(BRIDGE)[0], language=None)]).at(0)
    assert answer.answer == answer.citations[0].quote
    assert answer.answer in (f"{sentence.rstrip('.')}." for sentence in BRIDGE.split(". "))


def test_another_encoder_is_an_error_and_never_a_guess():
    settings = Settings().changed(
        {"reading.encoder": "cross-encoder/ms-marco-MiniLM-L6-v2", "models.runtime": "fp32"}
    )
    with pytest.raises(ModelError, match="not the model that the reader was fitted to"):
        read(load_reader(settings), BUILDER, evidence(BRIDGE))


def test_a_passage_that_two_stories_hold_is_read():
    text = "Rain fell all week. " * 400 + BRIDGE
    places = (0, 100), (len(text) - 200, len(text)), (3000, 3100), (5900, 6000), (4500, 4600)
    passages = [Passage("d", 1, a, b, text[a:b], "en").amid(text) for a, b in places]
    assert "Felsenegger" in read(load_reader(Settings()), BUILDER, passages).at(0).answer
