import pytest

from reticent.text.views import fold
from tests.ingest.samples import alto, alto_page

LOC = "http://www.loc.gov/standards/alto/"


def lines(*contents):
    return alto_page(f"<TextBlock>{''.join(f'<TextLine>{line}</TextLine>' for line in contents)}</TextBlock>")


def half(part, content, whole="lighthouse"):
    return f'<String CONTENT="{content}" SUBS_TYPE="HypPart{part}" SUBS_CONTENT="{whole}"/>'


@pytest.mark.parametrize(
    "namespace", ["", "http://schema.ccs-gmbh.com/ALTO", LOC + "ns-v2#", LOC + "ns-v3#", LOC + "ns-v4#"]
)
def test_every_version_keeps_boxes_and_confidences(deliver, namespace):
    document = deliver({"1.xml": alto("Barley fell", namespace=namespace, unit="inch1200")}).only
    assert document.text == "Barley fell"
    assert document.words == ((0, 6, 60, 100, 50, 20, 0.9), (7, 11, 120, 100, 50, 20, 0.9))
    (page,) = document.pages
    assert (page.width, page.height, page.unit) == (900, 600, "inch1200")


def test_early_versions_measure_in_tenths_of_a_millimetre_by_default(deliver):
    schema = 'xmlns:x="http://www.w3.org/2001/XMLSchema-instance" x:noNamespaceSchemaLocation="alto-1-4.xsd"'
    first = alto("one", namespace="", unit="").replace("<alto ", f"<alto {schema} ")
    result = deliver({"1.xml": first, "2.xml": alto("two", namespace=LOC + "ns-v2#", unit="")})
    assert [document.pages[0].unit for document in result.documents] == ["mm10", "mm10"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (half(1, "light") + '<HYP CONTENT="-"/>', half(2, "house")),
        (half(1, "light"), half(2, "house")),
        (half(1, "light-") + '<HYP CONTENT="-"/>', half(2, "house")),
        (half(1, "lighthouse") + '<HYP CONTENT="-"/>', half(2, "lighthouse")),
        (half(1, "lighthouse"), half(2, "house")),
        (half(1, "light"), half(2, "lighthouse")),
        ('<String CONTENT="light"/><HYP CONTENT="172"/>', '<String CONTENT="house"/>'),
        ('<String CONTENT="light¬"/>', '<String CONTENT="house"/>'),
        ('<String CONTENT="light"/><HYP CONTENT="&#173;"/>', '<String CONTENT="house"/>'),
    ],
)
def test_a_split_word_is_one_word_once(deliver, first, second):
    assert (
        fold(deliver({"1.xml": lines(first, second + '<String CONTENT="lit"/>')}).only.text)
        == "lighthouse lit"
    )


def test_words_are_parted_without_sp_and_empty_ones_leave_no_gap(deliver):
    words = '<String CONTENT="The"/><String CONTENT=""/><String CONTENT=" "/><String CONTENT="ferry"/>'
    assert deliver({"1.xml": lines("", words, "")}).only.text == "The ferry"


def test_a_blank_page_is_a_document_and_no_failure(deliver):
    document = deliver({"1.xml": alto()}).only
    assert (document.text, len(document.pages)) == ("", 1)


def test_alternatives_and_glyphs_are_not_read_beside_the_word(deliver):
    word = (
        '<String CONTENT="at"><ALTERNATIVE>ab</ALTERNATIVE><Glyph CONTENT="a"/><Glyph CONTENT="t"/></String>'
    )
    assert deliver({"1.xml": lines(word)}).only.text == "at"


def test_margins_and_composed_blocks_are_read(deliver):
    page = alto("inner").replace("<TextBlock", "<ComposedBlock><ComposedBlock><TextBlock")
    page = page.replace("</TextBlock>", "</TextBlock></ComposedBlock></ComposedBlock>")
    margin = '<TopMargin><TextBlock><TextLine><String CONTENT="head"/></TextLine></TextBlock></TopMargin>'
    assert deliver({"1.xml": page.replace("<PrintSpace>", margin + "<PrintSpace>")}).texts == ["head inner"]


def test_a_stated_reading_order_is_followed(deliver):
    group = '<OrderedGroup><ElementRef REF="B3"/><ElementRef REF="B1"/></OrderedGroup>'
    order = f"<ReadingOrder>{group}</ReadingOrder>"
    chained = alto("b", "a").replace('ID="B2"', 'ID="B2" IDNEXT="B1"')
    assert deliver({"1.xml": alto("b", "c", "a", before=order), "2.xml": chained}).texts == ["a b c", "a b"]


@pytest.mark.parametrize(("written", "boxes"), [("60,5", [60.5]), ("NaN", []), ("1e99", []), ("", [])])
def test_an_odd_coordinate_never_costs_the_word(deliver, written, boxes):
    document = deliver({"1.xml": alto("word").replace('HPOS="60"', f'HPOS="{written}"')}).only
    assert (document.text, [box.x for box in document.words]) == ("word", boxes)


@pytest.mark.parametrize(("written", "confidence"), [("0.25", 0.25), ("85", 0.85), ("-1", None), ("x", None)])
def test_confidences_run_from_0_to_1(deliver, written, confidence):
    assert deliver({"1.xml": alto("word").replace("0.9", written)}).only.words[0].confidence == confidence


def test_characters_of_chinese_are_not_spaced(deliver):
    assert deliver({"1.xml": lines('<String CONTENT="上"/><String CONTENT="海"/>')}).only.text == "上海"
