import pytest

from tests.ingest.samples import read
from tests.web_server import Reply, serving

QUICK = {"fetch_pause": 0.01, "fetch_timeout": 0.3}


def alto(word):
    return f'<alto><Page><TextLine><String CONTENT="{word}"/></TextLine></Page></alto>'


def manifest(label, *links):
    canvases = [
        {"type": "Canvas", "seeAlso": [{"id": link, "profile": "http://www.loc.gov/standards/alto"}]}
        for link in links
    ]
    return {"type": "Manifest", "label": {"en": [f"Courier, {label}"]}, "items": canvases}


@pytest.fixture(autouse=True)
def _cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RETICENT_CACHE", str(tmp_path))


def test_a_collection_is_read_through_pages_redirects_stalls_and_429():
    note = {"motivation": "sc:painting", "resource": {"chars": "three"}}
    pages = {
        "/all": {"@type": "sc:Collection", "first": "/all?page=1"},
        "/all?page=1": {"@type": "sc:Collection", "manifests": [{"@id": "/old"}], "next": "/all?page=2"},
        "/all?page=2": {"type": "Collection", "items": [{"id": "/m2"}, {"id": "/all"}]},
        "/old": Reply(status=301, headers=[("location", "/m1")]),
        "/m1": manifest("1887-03-21", "/ocr?page=1", "/ocr?page=2"),
        "/m2": {"@type": "sc:Manifest", "sequences": [{"canvases": [{"otherContent": ["/list"]}]}]},
        "/list": {"resources": [note]},
        "/ocr?page=1": [Reply(status=429, headers=[("retry-after", "1")]), alto("one")],
        "/ocr?page=2": [Reply(stall=1), alto("two")],
    }
    with serving(pages) as server:
        result = read(f"{server.url}/all", **QUICK)
    assert (result.texts, result.failures) == (["one", "two", "three"], [])
    assert (result.documents[0].publication, result.documents[0].date) == ("Courier", "1887-03-21")
    refused = server.asked.index("/ocr?page=1")
    assert server.times[refused + 1] - server.times[refused] >= 1


def test_a_second_run_fetches_only_what_is_missing():
    with serving({"/m": manifest("1887-03-21", "/1", "/2"), "/1": alto("one")}) as server:
        first = read(f"{server.url}/m", **QUICK)
        assert first.texts == ["one"] and "404" in first.failures[0]
        server.pages["/2"], server.asked = alto("two"), []
        second = read(f"{server.url}/m", **QUICK)
    assert (second.texts, server.asked) == (["one", "two"], ["/2"])
    assert second.documents[0].id == first.documents[0].id


@pytest.mark.parametrize("way", ["link", "redirect"])
def test_another_host_is_asked_only_if_it_is_allowed(way):
    with serving({"/1": alto("one")}) as other, serving({}) as server:
        server.pages["/m"] = manifest("1887-03-21", f"{other.url}/1" if way == "link" else "/1")
        server.pages["/1"] = Reply(status=302, headers=[("location", f"{other.url}/1")])
        assert "ingest.hosts" in read(f"{server.url}/m", **QUICK).failures[0] and other.asked == []
        assert read(f"{server.url}/m", hosts=[other.url.removeprefix("http://")], **QUICK).texts == ["one"]


def test_limits_end_a_harvest():
    with serving(
        {"/m": manifest("1887-03-21", "/1", "/2"), "/1": b" " * 2_000_000, "/page": "<html>"}
    ) as server:
        assert "larger than the limit" in read(f"{server.url}/m", max_file_megabytes=1, **QUICK).failures[0]
        assert "max_fetched_files" in read(f"{server.url}/m", max_fetched_files=1, **QUICK).failures[-1]
        assert "is not IIIF" in read(f"{server.url}/page", **QUICK).failure
