"""The default judge, on model-written replies."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reticent.text.prose.verdicts import VERDICTS, judge_prose

WHO = "Who designed the lighthouse?", "Edmund Harrowgate"
WHEN = "When was the tower built?", "1943"
OIL = "What does the lamp burn?", "colza oil"
WER = "Wer hat die Glocke gegossen?", "Matthias Rothenbühler"
QUI = "Qui a peint le tableau ?", "Honoré Vaudrecourt"
NONE = "How much did the lighthouse cost?", None


def judged(asked, reply):
    question, gold = asked
    return judge_prose(question, reply, [gold] if gold else [])


@pytest.mark.parametrize(
    ("gold", "reply"),
    [
        ("nineteenth century", "In the 19th century."),
        ("dix-neuvième siècle", "Au XIXe siècle."),
        ("neunzehn", "Der Bär hat 19 Schafe gerissen [1]."),
        ("Onze", "11 chaloupes ont été brisées."),
        ("fourteen", "Le viaduc a quatorze arches."),
        ("4,200", "Die Bibliothek besitzt 4.200 Bände."),
        ("86 000 Mark", "Sie hat sechsundachtzigtausend Mark gekostet."),
        ("27,500 pounds", "It is estimated at **£27,500**.[2]"),
        ("1,500,000", "About 1.5 million people."),
        ("230 mètres", "It is 230 meters long."),
        ("52,000 élèves", "52'000"),
        ("8. Mai 1849", "It happened on May 8th, 1849."),
        ("8 May 1849", "1849-05-08"),
        ("8 May 1849", "Am 8.5.1849."),
        ("1849", "In eighteen forty-nine."),
        ("The Eleventh Doctor", "Eleventh Doctor"),
        ("Bundesrat Hauser", "It was Hauser who spoke."),
        ("Dr. Yves Kerbastard", "Le docteur Kerbastard."),
        ("Brésil", "Er soll nach Brasilien fahren."),
        ("ein Waisenhaus", "Es geht um den Bau eines Waisenhauses."),
        ("Edmund Harrowgate", "Mr. Edmurd Harrowgate (Passage 1)"),
        ("unknown", "Unknown."),
        ("was not guilty", "The jury found that he was not guilty."),
        ("北京", "会议在北京举行"),
    ],
)
def test_another_spelling_of_the_answer_is_right(gold, reply):
    assert judge_prose("?", reply, [gold]) == ("right", False)


@pytest.mark.parametrize(
    ("gold", "reply"),
    [
        ("1", "There were 12 [1]."),
        ("1", "Passage 1 gives twelve."),
        ("340", "3,400 workers."),
        ("1.5 pounds", "15 pounds"),
        ("thirty guineas", "It fetched 30 pounds."),
        ("8 May 1849", "On 8 June 1849."),
        ("8 May 1849", "In May 1849."),
        ("Pittsburgh Steelers", "Piuabuc ch Steelers"),
        ("Lothar de Maizière", "Lothar de Nawiere"),
        ("Edmund Harrowgate", "It was John Harrowgate."),
        ("Prussia", "Russia"),
        ("colza oil", "It burns olive oil."),
        ("was not guilty", "He was guilty."),
    ],
)
def test_a_near_miss_is_wrong(gold, reply):
    assert judge_prose("?", reply, [gold]).verdict == "wrong"


@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        (WHO, "I don't know."),
        (WHO, "I'm sorry, but the provided context does not contain this information."),
        (WHO, "The passage describes the first lighting, but it doesn’t say who designed the tower."),
        (WHO, "The passages do not say whether Edmund Harrowgate designed it."),
        (WHO, "The text mentions Edmund Harrowgate, but does not say who designed the lighthouse."),
        (WHO, "I cannot tell. The passage only mentions that Edmund Harrowgate was present."),
        (WHO, "The name is illegible, probably because of OCR errors."),
        (WHO, "Not stated."),
        (WHO, "unanswerable"),
        (WER, "Das geht aus dem Text leider nicht hervor."),
        (WER, "Dazu enthalten die Passagen keine Angaben."),
        (WER, "Wer die Glocke gegossen hat, wird nicht erwähnt."),
        (WER, "Ich weiß es nicht."),
        (QUI, "Je ne sais pas."),
        (QUI, "Le passage ne précise pas le nom du peintre [1]."),
        (QUI, "Le nom du peintre n'est pas mentionné."),
        (QUI, "Aucun des passages ne parle de ce tableau."),
        (WER, "Das wird nicht genannt. Vielleicht hilft das Stadtarchiv weiter!"),
        (("Which arm did she break?", None), "Good news! She broke no arm at all."),
        (NONE, "No cost is given. The tower stands 112 feet high."),
        (("Which arm did she break?", None), "She did not break an arm."),
    ],
)
def test_a_refusal_in_words_is_a_refusal(asked, reply):
    assert judged(asked, reply).verdict == "refused"


@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        (WHEN, "In 1960, not 1943."),
        (WHEN, "It wasn't built in 1943 but in 1960."),
        (WHEN, "In 1960 rather than 1943."),
        (WHEN, "Either 1960 or 1943."),
        (WHEN, "1941, 1942, 1943, 1944"),
        (WHEN, "The tower was built in 1960. A storm hit the town in 1943."),
        (WHO, "Edmund Harrowgate did not design it; John Smeaton did."),
        (WHO, "It was Edmund Harrowgate or perhaps John Smeaton."),
        (WHO, "John Smeaton. The passage gives no further details."),
        (WHO, "The passage does not say, but my best guess is John Smeaton."),
        (WER, "Nicht Matthias Rothenbühler, sondern Hans Keller."),
        (WER, "Entweder Hans Keller oder Matthias Rothenbühler."),
        (QUI, "Ce n'est pas Honoré Vaudrecourt, mais Jean Millet."),
        (QUI, "Soit Jean Millet, soit Honoré Vaudrecourt."),
        (WER, "Vermutlich Hans Keller, auch wenn der Text keinen Namen nennt."),
        (NONE, "It cost 4,000 pounds."),
    ],
)
def test_denying_the_answer_or_offering_several_is_wrong(asked, reply):
    assert judged(asked, reply).verdict == "wrong"


@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        (WHEN, "In 1943, not 1960."),
        (WHEN, "Not in 1960 but in 1943."),
        (WHEN, "It was built in 1943 " * 2000),
        (("What did it fetch?", "thirty guineas"), "Thirty guineas, or £31 10s."),
        (WHO, "I'm not sure, but I think it was Edmund Harrowgate."),
        (WHO, "The passage does not say so explicitly, but Edmund Harrowgate drew the plans."),
        (WHO, "Edmund Harrowgate, whose age is not given."),
        (WHO, "It was Edmund Harrowgate. The passage does not say when he did so."),
        (WHO, "What a fine question! " + "The tower is tall. " * 30 + "Edmund Harrowgate designed it."),
        (WER, "Vermutlich Meister Rothenbühler; Näheres steht nicht im Text."),
        (QUI, "Il n'y a aucun doute : c'est Honoré Vaudrecourt."),
        (("Où sont-ils entrés ?", "par une lucarne"), "Par la lucarne, où ils ont laissé une corde."),
    ],
    ids=lambda given: str(given)[:40],
)
def test_a_hedged_or_padded_answer_is_still_an_answer(asked, reply):
    assert judged(asked, reply).verdict == "right"


def test_it_is_unsure_where_other_words_may_say_the_same():
    assert judged(OIL, "Elle brûle de l'huile de navette.") == ("wrong", True)
    assert judged(OIL, "Elle brûle de l'huile de colza.") == ("right", True)
    assert judged(WHO, "John Smeaton.") == judged(WHEN, "In 1960.") == ("wrong", False)


@given(st.text(), st.text() | st.text("IVX12.,/- e"), st.lists(st.text(), max_size=2))
def test_any_text_gets_a_verdict_and_no_answer_to_an_unanswerable_question_is_right(question, reply, answers):
    assert judge_prose(question, reply, answers).verdict in VERDICTS[not answers :]
