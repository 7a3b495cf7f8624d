import re

from tests.ingest.samples import abbyy, alto


def test_characters_make_words_with_boxes(deliver):
    assert deliver({"1.xml": abbyy("Ce qui")}).only.words == (
        (0, 2, 0, 20, 20, 20, 0.9),
        (3, 6, 30, 20, 30, 20, 0.9),
    )


def test_rejected_readings_are_left_out(deliver):
    variants = "<charRecVariants><charRecVariant>x</charRecVariant></charRecVariants>"
    assert deliver({"1.xml": abbyy("Ce qui", variants)}).only.text == "Ce qui"


def test_a_line_may_have_text_without_characters(deliver):
    assert deliver({"1.xml": re.sub("</?charParams[^>]*>", "", abbyy("Ce qui"))}).only.text == "Ce qui"


def test_a_ticket_gives_its_pages_a_title_and_date(deliver):
    ticket = (
        "<ticket><meta><title>Avis</title><date>17621207</date></meta>"
        '<images><image xml="b.xml"/><image xml="a.xml"/></images></ticket>'
    )
    result = deliver({"t.xml": ticket, "a.xml": alto("two"), "b.xml": abbyy("one")})
    assert [(one.text, one.publication, one.date) for one in result.documents] == [
        ("one", "Avis", "1762-12-07"),
        ("two", "Avis", "1762-12-07"),
    ]
