import csv
import io

from PIL import Image

from reticent import Document
from reticent.records.calibration import Calibration
from reticent.records.documents import Page, WordBox

QUESTION = "When was the new lighthouse on Gannet Point first lit?"
HOSTILE = '=cmd() <script>alert(1)</script> "><img src=x> {{ 7*7 }}\r\nER  - \r\nTY  - BOOK'


def place(document, start=0, end=5, version=1):
    return {"document": document, "version": version, "start": start, "end": end}


def scanned(id, image):
    words = (WordBox(0, 5, 100, 200, 80, 20), WordBox(6, 11, 190, 200, 80, 20))
    return Document(id, "Hello world", "en", pages=(Page(3, 0, 11, 1000, 2000, image=image),), words=words)


def test_the_certified_rate_is_shown_and_so_is_a_later_change(room):
    def confidence():
        return room.page("/ask", q=QUESTION).find_class("confidence")[0].text_content()

    archive = room.archive
    assert "no error rate is certified" in confidence()
    calibration = Calibration(0.0, 0.125, 0.9, 200, 80, 3, archive.pipeline_fingerprint, archive.store.state)
    archive.store.save_calibration(calibration)
    assert "at most 12.5%" in confidence() and "has changed" not in confidence()
    archive.withdraw("courier-wreck")
    assert "has changed" in confidence()


def test_filters_that_leave_nothing_say_so_and_offer_the_whole_archive(room):
    page = room.page("/ask", q=QUESTION, to="1500")
    assert "no document to search" in page.text_content()
    assert "to=" not in page.xpath("//a[text()='Try the whole archive']/@href")[0]


def test_a_bad_date_gives_the_form_back_as_it_was_filled_in(room):
    page = room.page("/ask", 422, q=QUESTION, to="soon", lang="de")
    assert page.forms[0].fields["q"] == QUESTION
    assert "„soon“" in page.xpath("//*[@role='alert']")[0].text


def test_a_link_shows_its_words_after_a_correction_and_a_new_ingest(room):
    original = room.archive.document("courier-wreck")
    cited = place(original.id, 40, 90)
    room.archive.correct(original.id, 0, 5, "THE LOSS")
    room.archive.add([Document(original.id, f"Second edition. {original.text}")])
    page = room.page("/quote", **cited)
    assert page.findtext(".//blockquote") == original.text[40:90]
    current = room.page(page.xpath("//a[text()='See the current text']/@href")[0])
    assert current.findtext(".//blockquote").strip() == original.text[40:90].strip()
    assert "has changed" not in current.text_content()
    assert room.head("/quote", params=cited).status_code == 200


def test_a_broken_link_is_a_clear_4xx(room):
    room.archive.add([Document("long", "-" * 20_001)])
    for status, cited in [
        (404, place("nowhere")),
        (404, place("courier-wreck", version=9)),
        (404, place("courier-wreck", 5, 5)),
        (404, place("courier-wreck", 0, 9999)),
        (422, place("courier-wreck", -1)),
        (422, place("courier-wreck", version=10**30)),
        (422, place("long", 0, 20_001)),
    ]:
        assert room.page("/quote", status, **cited).xpath("//*[@role='alert']")


def test_a_missing_page_links_only_within_the_site(room):
    page = room.page("http://testserver//elsewhere.invalid/", 404)
    assert not [link for link in page.xpath("//@href") if "elsewhere" in link]


def test_text_stays_text_in_pages_and_downloads(room):
    room.archive.add([Document(HOSTILE, HOSTILE, '"><b>', "1900", HOSTILE, HOSTILE)])
    cited = place(HOSTILE, 0, len(HOSTILE))
    for page in (
        room.page("/quote", **cited),
        room.page("/search", q="cmd alert"),
        room.page("/similar", q=HOSTILE),
        room.page("/issue", name=HOSTILE, date="1900"),
        room.page("/ask", q=HOSTILE),
    ):
        assert page.xpath("//script/@src | //img/@src") == ["/static/room.js", "/static/icon.svg"]
        assert len(page.xpath("//script")) == 1 and "{{ 7*7 }}" in page.text_content()
    table = room.get("/search", params={"q": "=cmd", "format": "csv"}).content.decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(table, newline="")) for cell in row]
    assert f"'{HOSTILE}" in cells and not any(cell.startswith("=") for cell in cells)
    tags = [line[:2] for line in room.get("/quote", params=cited | {"format": "ris"}).text.splitlines()]
    assert (tags.count("TY"), tags.count("ER")) == (1, 1)


def test_an_answer_is_saved_in_three_forms_that_agree(room):
    record, table, ris = (
        room.get("/ask", params={"q": QUESTION, "format": f}) for f in ("json", "csv", "ris")
    )
    cited = record.json()["citations"][0]
    row = next(csv.DictReader(io.StringIO(table.content.decode("utf-8-sig"), newline="")))
    assert (row["answer"], row["quote"]) == (record.json()["answer"], cited["quote"])
    assert room.page(row["link"]).findtext(".//blockquote") == cited["quote"]
    assert {"T2  - Saltmere Courier", "DA  - 1887/03/21/", f"UR  - {row['link']}"} <= set(
        ris.text.splitlines()
    )


def test_each_text_has_its_language_and_direction(room):
    room.archive.add([Document("arabic", "افتتحت المكتبة الجديدة يوم السبت", "ar")])
    page = room.page("/quote", **place("arabic"), lang="fr")
    assert page.get("lang") == "fr"
    assert dict(page.find(".//blockquote").attrib) == {"lang": "ar", "dir": "rtl"}


def test_the_browser_chooses_the_language_unless_the_address_does(room):
    german = {"accept-language": "it, de-CH;q=0.9, en;q=0.5"}
    assert "Fragen Sie das Archiv" in room.get("/", headers=german).text
    assert "Interrogez les archives" in room.get("/?lang=fr", headers=german).text
    assert not room.cookies


def test_links_follow_the_public_address(open_room):
    room = open_room({"server.public_url": "https://library.invalid/papers/"})
    page = room.page("/quote", **place("courier-lighthouse"))
    assert all(
        link.startswith(("/papers/", "https://library.invalid/papers/", "#"))
        for link in page.xpath("//@href | //@src")
    )
    assert "https://library.invalid/papers/quote?document=courier-lighthouse" in page.text_content()


def test_only_the_pixels_of_a_known_page_are_served(room, tmp_path):
    Image.new("I;16", (500, 1000), 30_000).save(tmp_path / "page.tif")
    (tmp_path / "notes.txt").write_text("private")
    room.archive.add(
        [scanned("tiff", str(tmp_path / "page.tif")), scanned("text", str(tmp_path / "notes.txt"))]
    )
    cut, whole = (room.get("/scan", params=place("tiff") | {"whole": whole}) for whole in (0, 1))
    cut, whole = (Image.open(io.BytesIO(reply.content)) for reply in (cut, whole))
    assert whole.size == (500, 1000) and cut.height < 100
    assert abs(cut.getpixel((0, 0)) - 30_000 / 256) < 2
    for document in ("text", "courier-library", str(tmp_path / "page.tif")):
        assert room.get("/scan", params=place(document)).status_code == 404


def test_a_page_may_load_images_from_its_own_server_alone(room):
    room.archive.add([scanned("remote", "https://images.invalid/iiif/page-3/info.json")])
    reply = room.get("/quote", params=place("remote"))
    assert 'src="https://images.invalid/iiif/page-3/full/max/0/default.jpg' in reply.text
    assert "img-src 'self' https://images.invalid;" in reply.headers["content-security-policy"]
    assert "img-src 'self';" in room.get("/").headers["content-security-policy"]
