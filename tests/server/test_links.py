"""Follows every link of a small reading room that is served under a path, after each kind of removal."""

from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import pytest
from lxml import html

from reticent import Archive, Settings
from reticent.records.documents import Dispute
from reticent.server.app import create_app
from tests.server.conftest import Browser
from tests.server.typesetting import story, typeset

MARKUP = '"><i>x'
NEED_A_MODEL = "/ask", "/gather", "/similar"


def issue(folder, day, *names):
    """A front page with markup in its id and its paper's name. Its first name is disputed."""
    details = {"publication": f"Bee{MARKUP}", "date": f"1887-03-0{day}"}
    page = typeset(f"{day}{MARKUP}", folder, [story(name, 2) for name in names], **details)
    return replace(page, disputes=(Dispute(4, 4 + len(names[0]), f"{names[0]}SON{MARKUP}", 0.3),))


def crawl(browser, *addresses):
    """Return all the text that can be reached from those addresses, which must hold no broken link."""
    waiting, seen, said = list(addresses), set(), []
    while waiting:
        address = urlsplit(waiting.pop())
        assert address.path.startswith("/papers/") and address.netloc in ("", "testserver"), address
        path = address.path.removeprefix("/papers")
        query = [one for one in parse_qsl(address.query) if one[0] in ("document", "date", "start", "format")]
        if (key := (path, *sorted(query))) in seen or path in NEED_A_MODEL or path.startswith("/static"):
            continue
        seen.add(key)
        reply = browser.get(f"{path}?{address.query}", follow_redirects=False)
        assert reply.status_code in (200, 303), address
        waiting += reply.headers.get_list("location")
        kind = reply.headers.get("content-type", "")
        said += [] if kind == "image/jpeg" else [reply.text]
        if kind.startswith("text/html"):
            page = html.fromstring(reply.text)
            assert not page.xpath("//i")
            links = page.xpath("//@href | //@src | //@data-image")
            waiting += [link for link in links if not link.startswith("#")]
    return " ".join(said).lower()


@pytest.mark.usefixtures("empty_cache")
def test_no_link_breaks_or_leaves_the_path_or_leads_to_removed_words(tmp_path):
    settings = Settings().changed(
        {
            "retrieval.dense": False,
            "server.public_url": "http://testserver/papers",
            "server.requests_per_minute": 10_000,
        }
    )
    names = ("QUILLFEATHER", "MILL"), ("HARROWGATE",), ("PELLOW",), ("TREMAYNE",), ("FERRY", "BRIDGE")
    pages = [issue(tmp_path, day, *some) for day, some in enumerate(names, 1)]
    # Where a page has no word boxes, a redaction takes its whole image away.
    pages[-1] = replace(pages[-1], words=())
    with Archive(tmp_path / "archive", settings, create=True) as archive:
        archive.add(pages)
        app = create_app(archive)
        app.state.room.ready = True
        with Browser(app) as browser:
            before = browser.get("/article", params={"document": pages[0].id}).text
            assert "QUILLFEATHERSON" in before
            archive.redact(pages[0].id, "Quillfeather")
            archive.withdraw(pages[1].id)
            archive.delete(pages[2].id)
            archive.embargo(date_from="1887-03-04", date_to="1887-03-04")
            archive.redact(pages[4].id, "Bridge")
            said = crawl(browser, "/papers/browse", "/papers/search?q=spoken")
    assert "the mill was spoken of" in said and "ferryson" in said
    removed = "quillfeather", "harrowgate", "pellow", "tremayne", "bridge", "1887-03-04"
    assert [word for word in removed if word in said] == []
