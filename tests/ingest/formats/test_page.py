import pytest

from tests.ingest.samples import equivalent, page_xml, region


@pytest.mark.parametrize("version", ["2010-03-19", "2013-07-15", "2019-07-15"])
def test_a_line_keeps_its_box(deliver, version):
    page = page_xml(region("r", "Der Markt"), version)
    if version < "2013":
        points = '<Coords><Point x="10" y="20"/><Point x="110" y="50"/></Coords>'
        page = page.replace('<Coords points="10,20 110,20 110,50 10,50"/>', points)
    assert deliver({"1.xml": page}).only.words == ((0, 9, 10, 20, 100, 30, None),)


def test_a_nested_reading_order_is_followed_and_what_it_omits_comes_last(deliver):
    order = (
        '<ReadingOrder><OrderedGroup><RegionRefIndexed index="10" regionRef="c"/>'
        '<OrderedGroupIndexed index="2">'
        '<RegionRefIndexed index="1" regionRef="b"/><RegionRefIndexed index="0" regionRef="a"/>'
        "</OrderedGroupIndexed></OrderedGroup></ReadingOrder>"
    )
    assert deliver({"1.xml": page_xml(order + "".join(region(id, id) for id in "dcba"))}).texts == ["a b c d"]


def test_the_lowest_index_is_the_text(deliver):
    readings = equivalent("Frcitag", 'index="2"') + equivalent("Freitag", 'index="1"')
    page = page_xml(f"<TextRegion><TextLine>{readings}</TextLine></TextRegion>")
    assert deliver({"1.xml": page}).only.text == "Freitag"


def test_text_that_repeats_at_each_level_is_read_once_and_spaced_as_its_line(deliver):
    outline, sure = '<Coords points="1,1 5,5"/>', 'conf="0.5"'
    words = "".join(f"<Word>{outline}{equivalent(word, sure)}</Word>" for word in ("Ja", ",", "so"))
    page = (
        f"<TextRegion><TextLine>{words}{equivalent('Ja, so')}</TextLine>{equivalent('Ja, so')}</TextRegion>"
    )
    document = deliver({"1.xml": page_xml(page)}).only
    assert document.text == "Ja, so"
    assert [(box.start, box.confidence) for box in document.words] == [(0, 0.5), (2, 0.5), (4, 0.5)]


def test_a_region_gives_the_text_that_its_lines_lack(deliver):
    page = page_xml(f"<TextRegion><TextLine>{equivalent('')}</TextLine>{equivalent('all here')}</TextRegion>")
    assert deliver({"1.xml": page}).only.text == "all here"


def test_cells_and_nested_regions_are_read_once(deliver):
    cell = region("b", "12").replace("TextRegion", "TableCell")
    table = f"<TableRegion>{region('a', 'rye')}{cell}</TableRegion>"
    nested = f"<TextRegion>{region('c', 'inner')}{equivalent('inner')}</TextRegion>"
    assert deliver({"1.xml": page_xml(table + nested)}).texts == ["rye 12 inner"]
