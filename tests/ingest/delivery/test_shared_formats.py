"""The sample deliveries give what their README states."""

from collections import Counter
from functools import cache

import pytest

from reticent import Archive
from reticent.corpora.pairing import pair
from reticent.text.views import fold, folded_view
from tests.ingest.samples import read

LOREM, BROCHRNX = "dinglehopper-page-alto/lorem-ipsum", "dinglehopper-page-alto/brochrnx_73075507X"
BL, BNL, BNF, NDNP = "bl-mets-alto", "bnl-mets-alto", "bnf-europeana-mets-alto", "loc-ndnp-mets-alto"
PDF, BCUL, TEI, IIIF = "loc-ndnp-pdf", "bcul-abbyy", "openarabicpe-tei", "europeana-iiif-alto"


@pytest.fixture(scope="module")
def documents(shared):
    @cache
    def of(folder):
        result = read(shared / "formats" / folder)
        assert set(result.statuses.values()) <= {"read", "part"}
        return result.documents

    return of


@pytest.mark.parametrize(
    ("folder", "publication", "date", "pages", "articles", "words"),
    [
        (BL, "The Statesman.", "1824-02-17", 4, 26, 22_092),
        (BNL, "Luxemburger Zeitung – Journal de Luxembourg", "1858-12-07", 4, 12, 8_036),
        (BNF, "Le Gaulois", "1882-02-08", 4, 23, 22_106),
        (NDNP, "Evening star (Washington, D.C.)", "1916-08-26", 1, 0, 5_814),
        (BCUL, "Annonces et avis divers", "1762-12-07", 4, 0, 1_544),
        (TEI, "المقتبس", "1906-07-23", 48, 27, 10_988),
        (IIIF, "Berliner Tageblatt", "1925-02-16", 2, 0, 5_315),
        (LOREM, None, None, 1, 0, 100 + 101),
        (BROCHRNX, None, None, 1, 0, 228 + 244),
        ("reichsanzeiger-page", None, None, 1, 0, 1_812),
        ("tesseract-hocr", None, None, 1, 0, 211),
        ("kraken-hocr", None, None, 1, 0, 211),
        ("ubmannheim-abbyy", None, None, 1, 0, 165),
    ],
)
def test_no_page_article_or_word_is_lost_or_doubled(
    documents, folder, publication, date, pages, articles, words
):
    found = documents(folder)
    assert {(document.publication, document.date) for document in found} == {(publication, date)}
    assert len({page.number for document in found for page in document.pages}) == pages
    assert sum(document.extra["kind"] == "article" for document in found) == articles
    assert sum(len(document.text.split()) for document in found) == words


def test_the_pdf_has_the_letters_of_its_text_layer(documents, shared):
    import pypdfium2

    layer = pypdfium2.PdfDocument(shared / "formats" / PDF / "0056.pdf")[0].get_textpage().get_text_range()
    (page,) = documents(PDF)
    assert Counter(filter(str.isalnum, page.text)) == Counter(filter(str.isalnum, layer))
    assert page.date == "1887-03-09"


@pytest.mark.parametrize(("folder", "spanning", "loose"), [(BL, 1, 1_144), (BNL, 3, 147), (BNF, 2, 150)])
def test_articles_cross_pages_and_words_in_none_are_kept(documents, folder, spanning, loose):
    found = documents(folder)
    assert sum(len({page.number for page in document.pages}) > 1 for document in found) == spanning
    assert sum(len(document.words) for document in found if document.extra["kind"] == "page") == loose


def test_a_bilingual_issue_has_articles_in_each_language(documents):
    assert {one.language for one in documents(BNL) if one.extra["kind"] == "article"} == {"fr", "de"}


@pytest.mark.parametrize(
    ("folder", "phrase", "pages"),
    [
        (BL, "satisfied with the explanation of the Chancellor", [2]),
        (BL, "while boasting of being the champion", [4]),
        (BNL, "la diplomatie a donné à l'Europe", [2]),
        (BNL, "consolider les fondements de la confiance publique", [3]),
        (BNF, "de dissoudre les congrégations autorisées", [1]),
        (BNF, "nous déconsidérons le régime parlementaire", [2]),
        (NDNP, "with regard to the position of Rumania", [1]),
        (NDNP, "that the mission would be inopportune", [1]),
        (PDF, "asylum for incurable Insane at Hastings", [1]),
        (PDF, "was passed for future reference", [1]),
        (LOREM, "ut labore et dolore magna aliquyam erat", [1, 1]),
        (LOREM, "no sea iakimata sanctus est", [1]),
        (BROCHRNX, "Und eine neue Farben Zier", [1, 1]),
        (BROCHRNX, "Kommt dies wohl von ungefehr", [1]),
        (BROCHRNX, "Die scheinen uns bald kleine Hügel", [1, 1]),
        ("reichsanzeiger-page", "Zufriedenheit mit den vorgefundenen Einrichtungen zu erkennen", [1]),
        ("tesseract-hocr", "Im Papsttum war jedermann barmherzig und mild", [1]),
        ("kraken-hocr", "les insectes et les mollusques meritoient quelque attention", [1]),
        ("ubmannheim-abbyy", "Ce qui étoit venu insensiblement", [1]),
        (BCUL, "fans défaut que l'on peut maintenir", [1]),
        (TEI, "سافر إلى مدينة برستول لأول أمره", [266]),
        (IIIF, "zu dem endgültigen Vertrage zu", [2]),
    ],
)
def test_a_phrase_is_found_on_its_page(documents, folder, phrase, pages):
    found = []
    for document in documents(folder):
        if fold(phrase) in fold(document.text):
            view = folded_view(document.text)
            start = view.starts[view.text.index(fold(phrase))]
            found += [page.number for page in document.pages if page.start <= start < page.end]
    assert found == pages


@pytest.mark.parametrize("folder", [LOREM, BROCHRNX])
def test_ground_truth_pairs_with_its_ocr(documents, folder):
    scan, truth = sorted((document.id for document in documents(folder)), key=lambda id: ".gt" in id)
    assert pair([scan], [truth]) == {truth: scan}


@pytest.fixture(scope="module")
def archive(shared, tmp_path_factory):
    with Archive(tmp_path_factory.mktemp("formats") / "archive", create=True) as opened:
        assert opened.ingest(shared / "formats").failed == ()
        yield opened


@pytest.mark.parametrize(
    ("question", "source", "page", "words"),
    [
        ("With whose explanation did Mr. Baring express himself satisfied?", "0002647", 2, "Chancellor"),
        ("À quoi tendent tous les travaux de la diplomatie européenne ?", "2385348", 3, "affermir la paix"),
        ("Qui a écrit sur la moralité de la séance de l'interpellation Granet ?", "18820208", 2, "Maret"),
        (
            "Who was to be sent on a special mission to King Ferdinand of Rumania?",
            "1916082601",
            1,
            "Albrecht",
        ),
        ("Where did house roll 100 locate the asylum for incurable insane?", "0056", 1, "Hastings"),
        ("Womit gaben beide ihre Zufriedenheit zu erkennen?", "1820_84", 1, "Einrichtungen"),
        ("Que demande-t-on à acheter pour semer le bled et l'avoine ?", "FAL_1762", 2, "Semoir"),
        (
            "Wie bezeichnen sich Wolscht und Kindermann in einer Ansichtskarte aus Riga?",
            "newspaper",
            2,
            "Max",
        ),
        ("إلى أي مدينة سافر كولريج لأول أمره؟", "oclc", 266, "برستول"),
    ],
)
def test_a_question_about_each_newspaper_is_cited_to_its_page(archive, question, source, page, words):
    """The questions are model-written."""
    answer = archive.ask(question, min_confidence=0)
    citation = answer.citations[0]
    document = archive.document(citation.document)
    assert (document.extra["source"][: len(source)], citation.page) == (source, page)
    assert document.text[citation.start : citation.end] == citation.quote
    assert fold(words) in fold(" ".join(cited.quote for cited in answer.citations))
