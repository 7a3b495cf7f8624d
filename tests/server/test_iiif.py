"""Remote scans, against an image server that holds to its IIIF level, and our manifests in real Mirador."""

import io
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from reticent import Archive
from tests.ingest.samples import alto, mets, read, write
from tests.server.conftest import TOKEN

WIDTH, HEIGHT = 900, 1300
VIEWER = b"<!doctype html><meta charset=utf-8><div id=m></div><script src=mirador.js></script>"
MIRADOR = Path(__file__).parents[2] / ".mirador/package/dist/mirador.min.js"


def pixels(path):
    """The size to send, or None if the server's version and level do not allow the request."""
    if path.endswith("/webcache/77"):
        return WIDTH, HEIGHT
    if not (asked := re.fullmatch(r"/v(\d)/level(\d)/page\.jpg/([^/]+)/([^/]+)/0/default\.jpg", path)):
        return None
    version, level, region, size = asked.groups()
    x, y, width, height = (0, 0, WIDTH, HEIGHT)
    if region != "full":
        if level == "0" or not re.fullmatch(r"\d+,\d+,\d+,\d+", region):
            return None
        x, y, width, height = map(int, region.split(","))
    if size == {"2": "full", "3": "max"}[version]:
        return width, height
    wanted = re.fullmatch(r"(\d+),(\d+)?" if version == "3" else r"(\d+),()", size)
    if level == "0" or not wanted or int(wanted[1]) > min(width, WIDTH - x) or y >= HEIGHT:
        return None
    return int(wanted[1]), max(height * int(wanted[1]) // width, 1)


@pytest.fixture
def images():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path in ("/", "/mirador.js"):
                body = MIRADOR.read_bytes() if self.path != "/" else VIEWER
                return self.reply(200, body)
            server.answering.wait()
            size, encoded = None if server.down else pixels(self.path), io.BytesIO()
            server.asked.append((self.path, bool(size), self.headers["Referer"]))
            Image.new("L", size or (1, 1), 200).save(encoded, "JPEG")
            self.reply(200 if size else 400, encoded.getvalue() if size else b"")

        def reply(self, status, body):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.down, server.address = [], False, f"http://127.0.0.1:{server.server_port}"
        server.answering = threading.Event()
        server.answering.set()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.answering.set()
        server.shutdown()


def ingested(folder, delivery, images, version, level):
    service = f"{images.address}/v{version}/level{level}/page.jpg"
    picture = {"id": f"{service}/full/{'max' if version == 3 else 'full'}/0/default.jpg", "type": "Image"}
    picture["service"] = [
        {"id": service, "type": "ImageService3", "profile": f"level{level}"}
        if version == 3
        else {"@id": service, "profile": f"http://iiif.io/api/image/2/level{level}.json"}
    ]
    canvas = {"type": "Canvas", "width": WIDTH, "height": HEIGHT, "items": [{"items": [{"body": picture}]}]}
    canvas["seeAlso"] = [{"id": "1.xml", "profile": "alto"}]
    manifest = {"type": "Manifest", "id": f"{service}/manifest", "items": [canvas]}
    write(delivery, {"manifest.json": json.dumps(manifest), "1.xml": alto("Hello there", service)})
    with Archive(folder) as archive:
        assert not archive.ingest(delivery).failed
    return read(delivery).only.id


@pytest.mark.parametrize(("version", "level"), [(2, 0), (2, 1), (2, 2), (3, 0), (3, 1), (3, 2)])
def test_a_server_is_asked_only_what_its_level_allows(page, folder, images, tmp_path, version, level):
    id = ingested(folder, tmp_path, images, version, level)
    page.goto(f"/page?document={id}&number=1")
    expect(page.locator(".sheet")).to_have_attribute("data-state", "loaded")
    page.get_by_role("button", name="Zoom in").click()
    page.goto(f"/issue?document={id}")
    expect(
        page.locator(".thumbnail[data-state=loaded]" if level else ".thumbnail[data-note]")
    ).to_be_visible()
    page.goto(cutting_of(page, id))
    expect(page.locator(".scan")).to_have_attribute("data-state", "loaded")
    assert ("/full/" not in page.locator(".scan image").get_attribute("href")) == (level > 0)
    assert len(images.asked) > 1 and [one for one in images.asked if one[1:] != (True, None)] == []


def cutting_of(page, id):
    """The address of a page that shows a cutting of the scan, without waiting for a model's answer."""
    page.goto("/staff")
    page.get_by_label("Staff token").fill(TOKEN)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url("**/staff/status")
    return f"/staff/correct?document={id}&version=1&start=0&end=5"


def test_a_server_that_is_down_is_said_to_be_and_no_marks_float_in_the_dark(page, folder, images, tmp_path):
    id, images.down = ingested(folder, tmp_path, images, 3, 1), True
    quote = f"/quote?document={id}&version=1&start=0&end=5"
    for path in quote, f"/page?document={id}&number=1&q=Hello", cutting_of(page, id):
        page.goto(path)
        expect(page.get_by_text("could not be loaded")).to_be_visible()
        expect(page.locator("svg > rect").first).to_be_hidden()
    page.goto(f"/issue?document={id}")
    expect(page.locator(".thumbnail")).to_have_attribute("data-state", "failed")
    said = page.locator(".thumbnail").evaluate("one => getComputedStyle(one, '::after').content")
    assert "Image not loaded" in said


def test_a_server_that_hangs_is_said_to_until_it_answers(page, folder, images, tmp_path):
    id = ingested(folder, tmp_path, images, 3, 2)
    paths = f"/quote?document={id}&version=1&start=0&end=5", cutting_of(page, id)
    page.clock.install()
    for path in paths:
        images.answering.clear()
        page.goto(path, wait_until="domcontentloaded")
        page.clock.fast_forward(7000)
        expect(page.get_by_text("is not answering")).to_be_visible()
        images.answering.set()
        expect(page.get_by_text("is not answering")).to_be_hidden()


def test_a_mets_picture_without_a_suffix_is_no_service(room, tmp_path):
    address = "https://images.invalid/download/webcache/77"
    scan = f'<fileGrp><file ID="I1" MIMETYPE="image/jpeg"><FLocat xlink:href="{address}"/></file></fileGrp>'
    listed = (
        mets(["1.xml"])
        .replace("</fileSec>", f"{scan}</fileSec>")
        .replace('<fptr FILEID="F1"', '<fptr FILEID="I1"/><fptr FILEID="F1"')
    )
    write(tmp_path / "in", {"mets.xml": listed, "1.xml": alto("Hello there")})
    room.archive.ingest(tmp_path / "in")
    page = room.page("/quote", document=read(tmp_path / "in").only.id, version=1, start=0, end=5)
    assert page.xpath("//figure/@data-image | //figure//img/@src") == [address] * 2


@pytest.mark.skipif(not MIRADOR.exists(), reason="Mirador is not in .mirador; .ci/run fetches it")
def test_mirador_shows_a_document_and_searches_it(page, images):
    page.goto("/page?document=courier-lighthouse&number=1")
    manifest = page.get_by_text("IIIF manifest").get_attribute("href")
    page.goto(images.address)
    window = {"manifestId": manifest, "sideBarOpen": True, "sideBarPanel": "search"}
    with page.expect_response(re.compile(r"/iiif/.*\.jpg")) as scan:
        page.evaluate("config => { Mirador.viewer(config) }", {"id": "m", "windows": [window]})
    assert scan.value.ok
    box = page.get_by_role("combobox", name=re.compile("search terms", re.I))
    box.fill("Gannet")
    box.press("Enter")
    expect(page.locator("li strong", has_text=re.compile("Gannet", re.I)).first).to_be_visible()
