from tests.ingest.samples import read, write


def entity(id, body, links="", name="News"):
    return (
        f'<XMD-entity ID="{id}" PAGE_NO="{int(id[2:5])}" {links}><Meta NAME="{name}" PUBLICATION="GDL" '
        'ISSUE_DATE="02/01/1900" PAGE_WIDTH="100" PAGE_HEIGHT="200" IMAGES_RESOLUTION="144"/>'
        f"<Content><Primitive><L/>{body}</Primitive></Content></XMD-entity>"
    )


def text(deliver, body):
    return deliver({"Ar00100.xml": entity("Ar00100", body)}).only.text


def test_the_pieces_of_a_word_and_its_marks_are_joined(deliver):
    body = (
        '<Q QID="1">Le</Q><Q QID="1">-</Q><L/><q QID="1">comte</q><QW QID="1">Lecomte</QW>'
        '<Q QID="2">étai</Q><q QID="2" NS="y">t</q><QW QID="2">était</QW><W>,</W><W M="3 * ">_là</W>'
    )
    assert text(deliver, body) == "Le-\ncomte était, là"


def test_a_word_goes_on_in_the_next_column(deliver):
    body = "<Q>pas</Q><Q>-</Q></Primitive><Primitive><L/><q>sage</q></Primitive><Primitive><W>Fin</W>"
    assert text(deliver, body) == "pas-\nsage\n\nFin"


def test_a_gap_or_a_raised_number_parts_words_that_are_marked_as_joined(deliver):
    body = (
        '<W BOX="0 0 10 20" NS="y">mai</W><W BOX="16 0 40 20" NS="y">1887</W>'
        '<S S_TYPE="SUP"><W BOX="40 0 44 8">2</W></S>'
    )
    assert text(deliver, body) == "mai 1887 2"


def test_the_page_is_measured_as_its_words_are_and_the_title_is_plain(deliver):
    document = deliver({"Ar00100.xml": entity("Ar00100", "<W>a</W>", name="A &amp;lt; B &amp;notary")}).only
    assert (document.pages[0].width, document.pages[0].height, document.title) == (200, 400, "A < B &notary")


CONTINUED = {
    "2/Ar00200.xml": entity("Ar00200", "<W>first</W>", 'CONTINUATION_TO="Ar01000"'),
    "10/Ar01000.xml": entity(
        "Ar01000", "<W>second</W>", 'CONTINUATION_FROM="Ar00200" CONTINUATION_TO="Ar01001"'
    ),
    "10/Ar01001.xml": entity("Ar01001", "<W>third</W>", 'CONTINUATION_FROM="Ar01000"', "Untitled Article"),
}


def test_a_continued_article_is_one_document_whichever_part_is_met_first(deliver):
    document = deliver(CONTINUED).only
    assert (document.id, document.title, document.text.split()) == (
        "2/Ar00200",
        "News",
        ["first", "second", "third"],
    )
    assert [page.number for page in document.pages] == [2, 10]
    assert "incomplete" not in document.extra


def test_an_article_without_its_beginning_is_kept_and_marked(tmp_path):
    document = read(write(tmp_path, CONTINUED) / "10").only
    assert (document.text.split(), document.extra["incomplete"]) == (["second", "third"], True)


def test_a_broken_part_fails_alone_and_a_ring_of_links_ends(deliver):
    result = deliver(CONTINUED | {"10/Ar01000.xml": "<XMD-entity><W>"})
    assert sorted(result.texts) == ["first", "third"] and "Ar01000" in result.failure
    ring = 'CONTINUATION_FROM="Ar00100" CONTINUATION_TO="Ar00100"'
    assert deliver({"Ar00100.xml": entity("Ar00100", "<W>once</W>", ring)}).texts == ["once"]


def test_the_pages_own_file_says_how_it_is_measured(deliver):
    article = {"Ar00100.xml": entity("Ar00100", "<W>a</W>", 'BOX="0 0 290 500"')}
    page = {"Pg001.xml": '<XMD-PAGE><Meta PAGE_THUMBNAIL_RESOLUTION="48"/></XMD-PAGE>'}
    assert deliver(article | page).only.pages[0].width == 300
    assert deliver(article).only.pages[0].width is None
