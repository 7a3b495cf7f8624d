"""`reticent serve`, with the real models, in real Chromium."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from reticent import Archive, Document
from reticent.core.documents import Page, WordBox
from reticent.corpora import demo

TOKEN = "a token for the tests only"
QUESTION = "When was the new lighthouse on Gannet Point first lit?"
UNANSWERABLE = "What is the melting point of tungsten carbide?"


@pytest.fixture(scope="module")
def folder(scanned_archive, tmp_path_factory):
    return shutil.copytree(scanned_archive, tmp_path_factory.mktemp("served") / "archive")


@pytest.fixture(scope="module")
def address(folder):
    config = folder.with_name("settings.toml")
    # Far below a plain question's confidence, and far above that of one about nothing in the archive.
    config.write_text(f'reading.min_confidence = 0.25\nserver.examples = ["{QUESTION}"]\n')
    command = [sys.executable, "-m", "reticent", "serve", folder, "--port", "0", "--config", config]
    environment = os.environ | {"RETICENT_STAFF_TOKEN": TOKEN}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            announced = next(line for line in server.stderr if line.startswith("Serving"))
            threading.Thread(target=sys.stderr.writelines, args=[server.stderr], daemon=True).start()
            yield re.search(r"http://127\.0\.0\.1:\d+", announced)[0]
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def chromium(chromium_path):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path)


@pytest.fixture
def page(chromium, address):
    """A page that fails its test on a script error, or on anything that its content policy blocks."""
    permissions = ["clipboard-read", "clipboard-write"]
    with chromium.new_context(base_url=address, locale="en-GB", permissions=permissions) as context:
        # The first question waits for the models.
        context.set_default_timeout(180_000)
        expect.set_options(timeout=60_000)
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        yield page
        assert faults == []


def ask(page, question, button="Ask"):
    page.get_by_label("Your question").fill(question)
    click(page, "button", button)


def click(page, role, name):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def sign_in(page):
    page.goto("/staff")
    page.get_by_label("Staff token").fill(TOKEN)
    click(page, "button", "Sign in")


def open_passage(page, words):
    page.goto("/")
    ask(page, words, "Search")
    click(page, "link", "Read in context")


def test_a_reader_asks_by_keyboard_and_sees_the_answer_on_the_scan(page, address):
    loaded = []
    page.on("response", loaded.append)
    page.goto("/")
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type(QUESTION)
    with page.expect_response(re.compile("/scan")):
        page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Saturday")
    expect(page.locator("article mark")).to_contain_text("Saturday")
    expect(page.locator("article .source")).to_contain_text(re.compile(r"Courier\s*21 March 1887\s*p\. \d"))
    expect(page.locator("article svg .marked").first).to_be_visible()
    assert all(reply.url.startswith(address) and reply.status < 400 for reply in loaded)


def test_a_refusal_says_what_was_searched_and_what_came_nearest(page):
    page.goto("/")
    ask(page, UNANSWERABLE)
    expect(page.get_by_role("heading", level=1)).to_contain_text("No answer")
    expect(page.get_by_text("silence proves nothing")).to_be_visible()
    expect(page.locator(".facts")).to_contain_text(
        re.compile(r"Documents4\d\s*Years\s*18\d\d–\d{4}.*German", re.S)
    )
    expect(page.locator(".passages blockquote").first).to_be_visible()


def test_filters_are_in_the_address_and_outlast_a_change_of_language(page):
    page.goto("/")
    page.get_by_text("Narrow by date").click()
    page.get_by_label("From", exact=True).fill("1880")
    page.get_by_role("combobox", name="Language").select_option("de")
    ask(page, "bridge", "Search")
    found = page.locator(".passages blockquote").all_inner_texts()
    assert found and page.locator(".passages blockquote[lang=de]").count() == len(found)
    assert min(time.get_attribute("datetime") for time in page.locator("time").all()) >= "1880"
    click(page, "link", "Français")
    expect(page.get_by_role("combobox", name="Langue")).to_have_value("de")
    assert page.locator(".passages blockquote").all_inner_texts() == found


def test_a_publication_is_chosen_from_the_list(page):
    page.goto("/")
    page.get_by_text("Narrow by date").click()
    page.get_by_role("combobox", name="Publication").select_option("Erlenfurter Bote")
    ask(page, "lighthouse", "Search")
    assert set(page.locator(".passages cite").all_inner_texts()) == {"Erlenfurter Bote"}


def test_a_copied_citation_leads_to_the_quote(page):
    page.goto(f"/ask?{urlencode({'q': QUESTION})}")
    quote = page.locator("article .cited").first.text_content()
    page.get_by_text("Cite", exact=True).first.click()
    page.get_by_role("button", name="Copy citation").first.click()
    expect(page.get_by_text("Copied")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert "Saltmere Courier, 21 March 1887" in copied
    page.goto(copied.split()[-1])
    assert page.locator("blockquote").text_content() == quote
    with page.expect_download() as saving:
        page.get_by_role("link", name="RIS").click()
    assert saving.value.path().read_text().startswith("TY  - NEWS")


def test_a_correction_is_searched_at_once_spares_old_links_and_can_be_reverted(page):
    sign_in(page)
    open_passage(page, "opening of the Free Library in Chandler Street")
    old_link = page.url
    click(page, "link", "Correct this text")
    field = page.get_by_label("The text as printed")
    field.fill(field.input_value().replace("Chandler", "Quillfeather"))
    click(page, "button", "Save the correction")
    expect(page.locator("ins")).to_have_text("Quillfeather")
    open_passage(page, "Quillfeather Street")
    expect(page.locator("blockquote")).to_contain_text("Quillfeather")
    page.goto(old_link)
    expect(page.locator("blockquote")).to_contain_text("Chandler")
    expect(page.get_by_text("The document has changed")).to_be_visible()
    click(page, "link", "Corrections")
    click(page, "button", "Revert")
    open_passage(page, "Free Library in Quillfeather Street")
    expect(page.locator("blockquote")).to_contain_text("Chandler")


def test_a_withdrawn_document_is_gone_until_it_is_restored(page):
    sign_in(page)
    open_passage(page, "wreck of the schooner Marigold")
    link = page.url
    click(page, "button", "Withdraw this document")
    assert page.goto(link).status == 404
    page.goto("/search?q=wreck+of+the+schooner+Marigold")
    expect(page.locator(".passages")).not_to_contain_text("MARIGOLD")
    click(page, "link", "Withdrawals")
    click(page, "button", "Restore")
    page.goto(link)
    expect(page.locator(".transcript")).to_contain_text("MARIGOLD")


def test_staff_mark_a_candidate_and_save_the_question_file(page):
    question = "When was the lighthouse on Gannet Point lit for the first time?"
    sign_in(page)
    click(page, "link", "Marking")
    page.get_by_label("one a line").fill(question)
    click(page, "button", "Draw a sample")
    page.goto("/staff/label")
    expect(page.get_by_role("heading", level=1)).to_have_text(question)
    click(page, "button", "Right")
    with page.expect_download() as saving:
        page.locator("a[href*='labels.jsonl']").click()
    saved = json.loads(saving.value.path().read_text())
    assert (saved["question"], saved["evidence"][0]["document"]) == (question, "courier-lighthouse")


def test_a_iiif_server_is_asked_for_the_cutting_and_learns_no_address(page, folder):
    asked = []

    class Images(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append((self.path, self.headers["Referer"]))
            self.send_response(200)
            self.end_headers()
            self.wfile.write((demo.FOLDER / "pages/courier-wreck.png").read_bytes())

    with HTTPServer(("127.0.0.1", 0), Images) as images, Archive(folder) as archive:
        threading.Thread(target=images.serve_forever, daemon=True).start()
        scan = Page(1, 0, 5, 1000, 1000, image=f"http://127.0.0.1:{images.server_port}/iiif/one/info.json")
        archive.add([Document("iiif", "Hello", "en", pages=(scan,), words=(WordBox(0, 5, 99, 99, 80, 20),))])
        page.goto("/quote?document=iiif&version=1&start=0&end=5")
        images.shutdown()
    ((path, referrer),) = asked
    assert path.startswith("/iiif/one/pct:") and referrer is None


@pytest.mark.parametrize(("width", "scheme", "language"), [(1280, "light", "en"), (320, "dark", "de")])
def test_every_page_is_accessible_and_fits_the_screen(page, width, scheme, language):
    def check():
        found = Axe().run(page).response["violations"]
        assert [(fault["id"], fault["nodes"][0]["html"]) for fault in found] == [], page.url
        assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url

    def visit(*paths):
        for path in paths:
            page.goto(f"{path}{'&' if '?' in path else '?'}lang={language}")
            check()

    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    cited = "document=courier-lighthouse&version=1&start=31&end=120"
    visit("/", f"/ask?q={QUESTION}", f"/ask?q={UNANSWERABLE}", "/search?q=bridge&from=1880", "/ask?q=")
    visit("/about", "/nowhere", "/staff")
    sign_in(page)
    page.goto("/staff/labels")
    page.get_by_label("one a line").fill(QUESTION)
    click(page, "button", "Draw a sample")
    visit(f"/quote?{cited}", f"/staff/correct?{cited}")
    visit(*(f"/staff/{name}" for name in ("status", "corrections", "withdrawn", "labels", "label")))
