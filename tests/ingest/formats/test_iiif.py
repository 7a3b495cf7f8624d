import json

import pytest

from tests.ingest.samples import alto

SITE = "https://library.invalid"


def third(names):
    def canvas(name):
        image = {
            "type": "Image",
            "id": f"{SITE}/{name}.jpg",
            "service": [{"id": f"{SITE}/iiif/{name}", "profile": "level1"}],
        }
        text = {"id": f"{SITE}/ocr/{name}.xml", "profile": "http://www.loc.gov/standards/alto/"}
        return {"type": "Canvas", "items": [{"items": [{"body": image}]}], "seeAlso": [text]}

    about = {"type": "Manifest", "label": {"de": ["Der Bote"]}, "navDate": "1887-03-21T00:00:00Z"}
    return json.dumps(about | {"items": list(map(canvas, names))})


def second(names):
    def canvas(name):
        image = {
            "@type": "dctypes:Image",
            "@id": f"{SITE}/{name}.jpg",
            "service": {"@id": f"{SITE}/iiif/{name}", "profile": "http://iiif.io/api/image/2/level2.json"},
        }
        return {
            "images": [{"resource": image}],
            "seeAlso": {"@id": f"{SITE}/{name}.xml", "format": "text/xml"},
        }

    about = {"@type": "sc:Manifest", "label": "Der Bote, 1887-03-21"}
    return json.dumps(about | {"sequences": [{"canvases": list(map(canvas, names))}]})


@pytest.mark.parametrize("manifest", [second, third])
def test_canvases_give_order_and_images_and_a_missing_page_is_reported(deliver, manifest):
    result = deliver({"manifest.json": manifest("bxa"), "a.xml": alto("last"), "b.xml": alto("first")})
    assert [(one.text, one.pages[0].number, one.pages[0].image) for one in result.documents] == [
        ("first", 1, f"{SITE}/iiif/b"),
        ("last", 3, f"{SITE}/iiif/a"),
    ]
    assert {(one.publication, one.date) for one in result.documents} == {("Der Bote", "1887-03-21")}
    assert "page 2 is missing" in result.failure


def test_annotations_in_html_lose_their_tags_and_comments_are_left_out(deliver):
    body = {"format": "text/html", "value": "<p>Ferry &amp; crew</p><p>saved</p>"}
    annotations = [
        {"motivation": "supplementing", "body": body, "target": f"{SITE}/c1#xywh=10,20,300,40"},
        {"motivation": "commenting", "body": {"value": "See also page 2"}},
    ]
    manifest = {"type": "Manifest", "items": [{"type": "Canvas", "annotations": [{"items": annotations}]}]}
    document = deliver({"manifest.json": json.dumps(manifest)}).only
    assert document.text == "Ferry & crew\nsaved"
    assert document.words[0][2:6] == (10, 20, 300, 40)
