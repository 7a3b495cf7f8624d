from tests.ingest.samples import hocr, hocr_page


def test_words_keep_boxes_and_confidences(deliver):
    assert deliver({"1.html": hocr("Le pont")}).only.words[1] == (3, 7, 120, 20, 50, 20, 0.9)


def test_captions_and_lines_without_words_are_read(deliver):
    page = (
        '<span class="ocr_caption" title="bbox 1 2 3 4">Le pont</span><span class="ocr_line">de pierre</span>'
    )
    document = deliver({"1.hocr": hocr_page(page)}).only
    assert (document.text, document.words[0][:4]) == ("Le pont\nde pierre", (0, 7, 1, 2))


def test_it_need_not_be_xml(deliver):
    assert deliver({"1.hocr": hocr_page("<p class=ocr_par>Fils & Cie<br>caf&eacute;")}).texts == [
        "Fils & Cie café"
    ]


def test_each_page_is_a_document(deliver):
    result = deliver({"book.hocr": hocr_page("one", "two")})
    assert [(one.id, one.text) for one in result.documents] == [("book:p1", "one"), ("book:p2", "two")]


def test_rejected_readings_are_left_out(deliver):
    word = '<span class="ocrx_word"><span class="alternatives"><ins>mai</ins><del>rnai</del></span></span>'
    assert deliver({"1.hocr": hocr_page(word)}).only.text == "mai"


def test_a_file_that_was_cut_off_fails(deliver):
    result = deliver({"1.hocr": hocr("Le pont")[:-40]})
    assert "1.hocr, line 2" in result.failure
    assert result.documents == []
