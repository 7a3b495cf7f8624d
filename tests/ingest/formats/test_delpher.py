import pytest

from tests.ingest.samples import alto


def component(id, resource):
    return f'<Component dc:identifier="{id}">{resource}</Component>'


def record(id, fields):
    return component(f"{id}:metadata", f"<Resource><dcx>{fields}</dcx></Resource>")


def page(number):
    own = component(f"i:p00{number}:alto", f'<Resource dcx:filename="{number}_alto.xml"/>')
    return f'<Item dc:identifier="i:p00{number}">{own}</Item>'


PARTS = "".join(
    f'<dcx:article-part order="{n}" pageid="i:p00{n}"><dcx:TextBlock ID="{id}"/></dcx:article-part>'
    for n, id in ((2, "B1"), (1, "B2"))
)
# As in Delpher's own files, prefixes are used that only the harvest around the record declared.
DIDL = (
    '<DIDL xmlns="urn:mpeg:mpeg21:2002:02-DIDL-NS"><Item dc:identifier="i">'
    + record("i", '<dc:title>De Courant</dc:title><dc:date xsi:type="x">1813-11-16</dc:date>')
    + f'{page(1)}{page(2)}<Item dc:identifier="i:a1">'
    + component("i:a1:ocr", '<Resource dcx:filename="a1.xml"/>')
    + record("i:a1", "<dc:subject>advertentie</dc:subject><dc:title>Verkooping</dc:title>")
    + component("i:a1:zoning", f"<Resource>{PARTS}</Resource>")
    + "</Item></Item></DIDL>"
)
PAGES = {"1_alto.xml": alto("DE COURANT", "De molen wordt"), "2_alto.xml": alto("heden verkocht.")}
ARTICLE = {"a1.xml": "<text><title/><p>De molen wordt heden verkocht.</p></text>"}


@pytest.mark.parametrize("didl", [DIDL, f"<OAI-PMH><record>{DIDL}</record></OAI-PMH>"])
def test_an_article_is_cut_from_its_pages_and_no_word_is_doubled(deliver, didl):
    result = deliver({"didl.xml": didl} | PAGES | ARTICLE)
    assert (result.texts, result.failures) == (["De molen wordt heden verkocht.", "DE COURANT"], [])
    article = result.documents[0]
    assert (article.id, article.publication, article.date) == ("a1", "De Courant", "1813-11-16")
    assert (article.title, article.extra["kind"], len(article.words)) == ("Verkooping", "advertisement", 5)
    assert [page.number for page in article.pages] == [1, 2]


def test_either_the_pages_or_the_articles_are_enough(deliver):
    assert deliver({"didl.xml": DIDL} | PAGES).texts == ["De molen wordt heden verkocht.", "DE COURANT"]
    article = deliver({"didl.xml": DIDL} | ARTICLE).only
    assert (article.text, article.publication, article.pages[0].number) == (
        "De molen wordt heden verkocht.",
        "De Courant",
        1,
    )


def test_an_article_that_was_corrected_keeps_its_own_text(deliver):
    files = {"didl.xml": DIDL} | PAGES | ARTICLE | {"2_alto.xml": alto("heden vcrkocht.")}
    assert deliver(files).texts == ["De molen wordt heden verkocht.", "DE COURANT"]


def test_a_page_that_is_there_in_neither_form_is_reported(deliver):
    result = deliver({"didl.xml": DIDL, "1_alto.xml": PAGES["1_alto.xml"]})
    assert "page 2 is missing" in result.failure
    assert result.documents[0].extra["incomplete"]


def test_without_articles_the_pages_are_whole(deliver):
    result = deliver({"didl.xml": DIDL} | PAGES | ARTICLE, articles=False)
    assert result.texts == ["DE COURANT De molen wordt", "heden verkocht."]


def test_a_broken_text_file_is_reported_and_its_article_is_cut_from_the_pages(deliver):
    result = deliver({"didl.xml": DIDL, "a1.xml": "<text><title/><p>De molen"} | PAGES)
    assert "a1.xml, line 1: the file is not well-formed XML" in result.failure
    assert result.texts == ["De molen wordt heden verkocht.", "DE COURANT"]
