import io
import shutil

import pypdfium2
import pytest
from PIL import Image

from tests.ingest.samples import mets, pdf, picture, saved

TEXT = "The ferry sails at noon"
tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")


@tesseract
@pytest.mark.parametrize(("name", "format"), [("scan", "PNG"), ("scan.pdf", "PDF")])
def test_a_page_without_text_is_recognised(deliver, name, format):
    document = deliver({name: saved(picture(TEXT), format, resolution=300)}, ocr_languages="eng").only
    assert document.text == TEXT
    assert document.words[0].x == pytest.approx(30, abs=5)
    assert document.words[0].confidence > 0.5


@tesseract
def test_each_frame_of_a_tiff_is_a_page(deliver):
    scan = saved(picture(TEXT), "TIFF", save_all=True, append_images=[picture("Coal for sale")])
    assert deliver({"scan.tif": scan}, ocr_languages="eng").texts == [TEXT, "Coal for sale"]


@tesseract
def test_a_photograph_is_read_the_way_up_that_it_is_shown(deliver):
    (exif := Image.Exif())[0x0112] = 3
    assert deliver(
        {"1.jpg": saved(picture(TEXT).rotate(180), "JPEG", exif=exif)}, ocr_languages="eng"
    ).texts == [TEXT]


@tesseract
def test_a_mets_of_scans_is_recognised_and_a_missing_one_reported(deliver):
    files = {"m.xml": mets(["1.png", "2.png"], media="image/png"), "1.png": saved(picture(TEXT))}
    result = deliver(files, ocr_languages="eng")
    assert [(document.text, document.date) for document in result.documents] == [(TEXT, "1887-03-21")]
    assert "page 2 is missing" in result.failure


@tesseract
def test_a_picture_without_words_is_skipped(deliver):
    assert deliver({"1.png": saved(picture())}, ocr_languages="eng").statuses == {"1.png": "skipped"}


@tesseract
def test_a_language_that_tesseract_lacks_is_named(deliver):
    assert "tesseract-ocr-zzz" in deliver({"1.png": saved(picture(TEXT))}, ocr_languages="zzz").failure


@pytest.mark.parametrize("format", ["PNG", "PDF"])
def test_without_tesseract_the_message_says_how_to_get_it(deliver, monkeypatch, format):
    monkeypatch.setenv("PATH", "")
    result = deliver({"scan": saved(picture(TEXT), format), "2.txt": "loaded"})
    assert "apt install tesseract-ocr" in result.failure
    assert result.texts == ["loaded"]


@tesseract
@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_scan_is_read_whichever_way_it_lies_and_its_boxes_fit_it(deliver, angle):
    scan = picture(TEXT).rotate(angle, expand=True)
    document = deliver({"1.png": saved(scan)}, ocr_languages="eng").only
    assert " ".join(document.text.split()) == TEXT
    assert (document.pages[0].width, document.pages[0].height) == scan.size
    first = document.words[0]
    start = {90: scan.height - first.y - first.height, 180: scan.width - first.x - first.width, 270: first.y}
    assert start[angle] == pytest.approx(30, abs=5)


@tesseract
def test_a_scan_is_read_beside_a_long_notice_which_stays_exact(deliver):
    notice = [f"Line {row} of the notice says that this copy is for private study only." for row in range(3)]
    stamped = pypdfium2.PdfDocument(pdf([(50, 750 + 12 * row, line) for row, line in enumerate(notice)]))
    paper = Image.new("L", (1200, 1400), "white")
    paper.paste(picture(TEXT))
    scan, page = pypdfium2.PdfImage.new(stamped), stamped[0]
    scan.set_bitmap(pypdfium2.PdfBitmap.from_pil(paper))
    scan.set_matrix(pypdfium2.PdfMatrix().scale(600, 700).translate(0, 100))
    page.insert_obj(scan)
    page.gen_content()
    stamped.save(content := io.BytesIO())
    assert deliver({"1.pdf": content.getvalue()}, ocr_languages="eng").texts == [" ".join([TEXT, *notice])]
