import pytest

from reticent.text.views import readable
from tests.ingest.samples import tei


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<p>a <hi>li</hi>ght</p><p>house</p>", "a light house"),
        ('<p>light\n  <lb break="no"/>\n  house</p>', "lighthouse"),
        ("<p>light-<lb/>house</p>", "lighthouse"),
        ("<p><choice><corr>the</corr><sic>teh</sic></choice> end</p>", "teh end"),
        ("<p><choice><abbr>Dr.</abbr><expan>Doctor</expan></choice></p>", "Dr."),
        ("<p>The brig<note>Of Hull.</note> sank.</p>", "The brig sank. Of Hull."),
        ("<p><s><w>It</w><w>sank</w><pc>.</pc></s><s><w>Alas</w></s></p>", "It sank. Alas"),
        ('<p><w>can</w><w join="left">not</w></p>', "cannot"),
        ("<table><row><cell>rye</cell><cell>12</cell></row></table>", "rye 12"),
    ],
)
def test_the_text_is_as_printed(deliver, body, text):
    assert readable(deliver({"1.xml": tei(body)}).only.text) == text


def test_the_date_is_the_sources_and_not_the_editions(deliver):
    source = '<title level="j">Der Bote</title><date when="1887-03">im März</date>'
    dated, undated = deliver({"1.xml": tei("<p>a</p>", source), "2.xml": tei("<p>b</p>")}).documents
    assert (dated.publication, dated.date, undated.date) == ("Der Bote", "1887-03", None)


def test_articles_have_their_heading_language_pages_and_images(deliver):
    body = (
        '<pb n="7" facs="#s"/><p>Masthead</p><div type="article" xml:lang="fr"><head>Avis</head>'
        '<p>un <pb n="8"/>deux</p></div>'
    )
    facsimile = (
        '<facsimile><surface xml:id="s"><graphic url="https://library.invalid/7.jpg"/></surface></facsimile>'
    )
    files = {"1.xml": tei(body, facsimile=facsimile)}
    article, rest = deliver(files).documents
    assert (article.title, article.language, rest.text) == ("Avis", "fr", "Masthead")
    assert [(page.number, page.image) for page in article.pages] == [
        (7, "https://library.invalid/7.jpg"),
        (8, None),
    ]
    assert deliver(files, articles=False).texts == ["Masthead Avis un", "deux"]


def test_each_member_of_a_corpus_is_a_document(deliver):
    assert deliver({"c.xml": f"<teiCorpus>{tei('<p>a</p>')}{tei('<p>b</p>')}</teiCorpus>"}).texts == [
        "a",
        "b",
    ]


def test_p4_is_read(deliver):
    assert deliver({"1.xml": "<TEI.2><text><body><div1><p>old</p></div1></body></text></TEI.2>"}).texts == [
        "old"
    ]
