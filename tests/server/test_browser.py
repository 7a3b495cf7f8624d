"""`reticent serve`, with the real models, in real Chromium."""

import json
import re
from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from reticent import Archive, Document
from tests.server.typesetting import story, typeset

TOKEN = "a token for the tests only"
QUESTION = "When was the new lighthouse on Gannet Point first lit?"
UNANSWERABLE = "What is the melting point of tungsten carbide?"


def ask(page, question):
    page.get_by_label("Your question").fill(question)
    with page.expect_navigation():
        page.get_by_label("Your question").press("Enter")


def click(page, role, name):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def sign_in(page):
    page.goto("/staff")
    page.get_by_label("Staff token").fill(TOKEN)
    click(page, "button", "Sign in")


def open_passage(page, words):
    page.goto("/")
    ask(page, words)
    click(page, "link", "Read in context")
    for menu in page.get_by_text("Cite and save").all():
        menu.click()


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
    expect(page.locator("article svg .marked").first).to_have_css("opacity", "1")
    assert all(reply.url.startswith(address) and reply.status < 400 for reply in loaded)


def test_a_possible_answer_leads_the_page_with_its_words_marked_and_no_denial(page):
    page.goto("/")
    ask(page, "What is the estimated cost of the reservoir on Curlew Moor?")
    expect(page.get_by_role("heading", level=1)).to_contain_text("may answer")
    expect(page.locator("article mark")).to_be_visible()
    assert "No answer" not in page.content() and "silence" not in page.content()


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
    ask(page, "Brücke OR bridge")
    found = page.locator(".concordance").all_inner_texts()
    assert found and page.locator(".concordance[lang=de]").count() == len(found)
    assert min(time.get_attribute("datetime") for time in page.locator("time").all()) >= "1880"
    click(page, "link", "Français")
    expect(page.get_by_role("combobox", name="Langue")).to_have_value("de")
    assert page.locator(".concordance").all_inner_texts() == found


def test_a_publication_is_chosen_from_the_list(page):
    page.goto("/")
    page.get_by_text("Narrow by date").click()
    page.get_by_role("combobox", name="Publication").select_option("Erlenfurter Bote")
    ask(page, "lighthouse OR Brücke")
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
    page.get_by_text("Cite and save").click()
    with page.expect_download() as saving:
        page.get_by_role("link", name="RIS").click()
    assert saving.value.path().read_text().startswith("TY  - NEWS")


def test_a_correction_is_searched_at_once_spares_old_links_and_can_be_reverted(page):
    sign_in(page)
    open_passage(page, "Free Library Chandler")
    old_link = page.url
    click(page, "link", "Correct this text")
    field = page.get_by_label("The text as printed")
    field.fill(field.input_value().replace("Chandler", "Quillfeather"))
    click(page, "button", "Save the correction")
    expect(page.locator("ins")).to_have_text("Quillfeather")
    open_passage(page, "Quillfeather Street")
    expect(page.locator(".transcript")).to_contain_text("Quillfeather")
    page.goto(old_link)
    expect(page.locator(".transcript")).to_contain_text("Chandler")
    expect(page.get_by_text("The document has changed")).to_be_visible()
    click(page, "link", "Corrections")
    click(page, "button", "Revert")
    open_passage(page, "Free Library Chandler")
    expect(page.locator(".transcript")).to_contain_text("Chandler")


def test_a_withdrawn_document_is_gone_until_it_is_restored(page):
    sign_in(page)
    open_passage(page, "Marigold")
    link = page.url
    click(page, "link", "Withdraw this document")
    click(page, "button", "Withdraw")
    assert page.goto(link).status == 404
    page.goto("/search?q=Marigold+OR+lighthouse")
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


def test_a_reader_unticks_a_spelling_and_comes_back_to_the_results(page, folder):
    with Archive(folder) as archive:
        archive.add(
            [
                Document("right", "Mr. Lindquist spoke.", "en"),
                Document("misread", "Mr. Lindqnist left.", "en"),
            ]
        )
    page.goto("/")
    ask(page, "Lindquist")
    expect(page.get_by_role("heading", level=1)).to_have_text("2 mentions in 2 documents")
    page.get_by_label("lindqnist").uncheck()
    with page.expect_navigation():
        page.locator(".spellings button").click()
    click(page, "link", "Read in context")
    expect(page.locator(".transcript mark")).to_have_text("Lindquist")
    click(page, "link", "Back to the results")
    expect(page.get_by_role("heading", level=1)).to_have_text("1 mention in 1 document")
    with page.expect_navigation():
        page.get_by_label("Your question").press("Enter")
    expect(page.get_by_label("lindqnist")).not_to_be_checked()
    ask(page, QUESTION)
    expect(page.get_by_role("heading", level=1)).to_contain_text("Saturday")
    click(page, "link", "Read in context")
    expect(page.get_by_label("Your question")).to_have_value(QUESTION)
    click(page, "link", "Back to the results")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Saturday")


@pytest.fixture(scope="module")
def broadsheet(folder):
    """A page of long stories in two columns, of which the second story ends the first column."""
    document = typeset("broadsheet", folder.parent, [story(name, 150) for name in ("HERON", "QUAY", "FAIR")])
    with Archive(folder) as archive:
        archive.add([document, Document("unscanned", document.text + ".", "en")])
    return document


@pytest.mark.parametrize(("width", "scripts"), [(1280, True), (375, True), (1280, False), (375, False)])
def test_a_bare_link_lands_on_its_quote_far_down_the_text(chromium, address, broadsheet, width, scripts):
    size, start = {"width": width, "height": 700}, broadsheet.words[-200].start
    with chromium.new_context(base_url=address, viewport=size, java_script_enabled=scripts) as context:
        page = context.new_page()
        for id in "unscanned", "broadsheet":
            page.goto(f"/quote?document={id}&version=1&start={start}&end={broadsheet.words[-200].end}")
            expect(page.locator("#cited")).to_be_in_viewport()
        if scripts:
            expect(page.locator(".zoom .quoted").first).to_be_in_viewport(ratio=1)
            assert page.locator(".zoom .quoted").first.bounding_box()["height"] > 12
        else:
            expect(page.locator(".cutting .quoted")).to_be_attached()


def test_a_story_is_chosen_on_the_scan_or_in_the_text_in_a_viewer_that_fills_the_screen(page, broadsheet):
    page.goto("/page?document=broadsheet&number=1")
    expect(page.locator(".sheet")).to_have_attribute("data-state", "loaded")
    scan, text = (page.locator(pane).bounding_box() for pane in (".sheet", ".text"))
    assert scan["height"] > 0.8 * page.viewport_size["height"] and scan["width"] + text["width"] == 1280
    expect(page.locator(".chosen")).to_have_count(0)
    last = page.locator(".overlay a rect").last.bounding_box()
    page.mouse.click(last["x"] + last["width"] / 2, last["y"] + last["height"] / 2)
    expect(page.locator("article.chosen h2")).to_contain_text("FAIR")
    expect(page.locator("article.chosen h2")).to_be_in_viewport()
    page.get_by_role("link", name="HERON").click()
    expect(page.locator(".overlay .chosen title")).to_contain_text("HERON")
    page.get_by_role("button", name="Full screen").click()
    page.wait_for_function("() => document.fullscreenElement")


def test_on_a_phone_the_spellings_come_before_the_hits(page, folder):
    with Archive(folder) as archive:
        archive.add(Document(name, f"Mr. {name} spoke.", "en") for name in ("Hallberg", "Hallbcrg"))
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto("/search?q=Hallberg")
    expect(page.get_by_label("hallbcrg")).to_be_in_viewport()


@pytest.mark.parametrize("scripts", [True, False])
def test_a_reader_browses_down_to_a_page_with_or_without_scripts(chromium, address, scripts):
    with chromium.new_context(base_url=address, locale="en-GB", java_script_enabled=scripts) as context:
        page = context.new_page()
        page.goto("/")
        for name in "Browse", "Saltmere Courier", "1887", "21 March 1887", re.compile(r"^p\. \d"):
            click(page, "link", name)
        expect(page.locator(".transcript")).to_contain_text("Gannet")
        page.goto(f"{page.url}&q=Gannet")
        mark = page.locator(".zoom .marked" if scripts else ".overlay .marked").first
        expect(mark).to_be_visible()
        if scripts:
            before = mark.bounding_box()["width"]
            page.get_by_role("button", name="Zoom in").click()
            page.wait_for_timeout(1500)
            assert mark.bounding_box()["width"] > 1.2 * before


@pytest.mark.parametrize(
    ("width", "scheme", "language"), [(1280, "light", "en"), (320, "dark", "de"), (375, "light", "fr")]
)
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
    visit("/about", "/nowhere", "/staff", "/search?q=lighthouse", "/ask?q=lighthouse", "/similar?q=bridge")
    visit("/browse", "/calendar?name=Saltmere Courier", "/issue?name=Saltmere Courier&date=1887-03-21")
    visit("/article?document=courier-library&q=Library&from=1880", "/issue?date=1999", "/search?q=Titanic")
    visit("/article?document=courier-lighthouse", "/page?document=courier-lighthouse&number=1&q=Gannet")
    page.goto(f"/gather?q=lighthouse&lang={language}")
    page.wait_for_selector(".gathered")
    check()
    sign_in(page)
    page.goto("/staff/labels")
    page.get_by_label("one a line").fill(QUESTION)
    click(page, "button", "Draw a sample")
    visit(f"/quote?{cited}", f"/staff/correct?{cited}")
    visit(*(f"/staff/{name}" for name in ("status", "corrections", "withdrawn", "labels", "label")))
    visit("/staff/disputes", "/staff/certify", "/staff/undated", "/staff/date?document=courier-lighthouse")
