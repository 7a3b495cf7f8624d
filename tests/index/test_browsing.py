"""Which documents make one issue, whatever the delivery."""

import pytest

from reticent import Archive, Document, Settings
from reticent.index.browsing import issues_among
from reticent.records.documents import Page, Span


def printed(id, *numbers, image=None, publication="Gazette", **extra):
    pages = tuple(Page(number, 0, 4, 900, 600, image=image and f"/{image}{number}.png") for number in numbers)
    return Document(id, "text", "en", "1887-03-21", publication, extra=extra, pages=pages)


def grouped(*documents):
    return [[one.id for one in issue.documents] for issue in issues_among(documents)]


@pytest.mark.parametrize("images", [("am", "pm"), (None, None)])
def test_two_files_that_each_have_a_page_1_are_two_editions(images):
    parts = ("a1", [1]), ("a2", [1, 2]), ("p3", [3])
    documents = [
        printed(f"{file}:{part}", *numbers, image=image)
        for file, image in zip(("am", "pm"), images, strict=True)
        for part, numbers in parts
    ]
    assert grouped(*documents) == [["am:a1", "am:a2", "am:p3"], ["pm:a1", "pm:a2", "pm:p3"]]
    assert [len(sheet.documents) for sheet in issues_among(documents)[1].sheets] == [2, 1, 1]


def test_rows_of_a_table_are_one_issue_unless_they_name_editions():
    assert grouped(printed("urn:a:1"), printed("urn:b:2")) == [["urn:a:1", "urn:b:2"]]
    rows = [printed(str(n), edition=name) for n, name in enumerate(["morning", "evening", "morning"])]
    assert grouped(*rows) == [["0", "2"], ["1"]]


def test_articles_with_ids_of_their_own_join_the_issue_whose_pages_they_share():
    assert grouped(printed("x/7_text", 1), printed("didl:p1", 1)) == [["x/7_text", "didl:p1"]]


@pytest.mark.parametrize("image", [True, False])
def test_loose_pages_that_are_all_numbered_1_are_one_issue_for_each_folder(image):
    ids = "ed-1/0001", "ed-1/0002", "ed-2/0001"
    pages = [printed(id, 1, image=image and id, publication=None, kind="page", source="x") for id in ids]
    assert [len(issue.sheets) for issue in issues_among(pages)] == [2, 1]


def test_the_parts_of_stories_cover_the_text_and_each_lies_on_one_page(tmp_path):
    text = "WRECK OF THE HERON.\n\n" + "The brig struck on the bar at dusk. " * 20
    text += "\n\nTHE NEW QUAY.\n\n" + "The council met to open the quay. " * 20
    with Archive(tmp_path / "a", Settings().changed({"retrieval.dense": False}), create=True) as archive:
        archive.add([Document("d", text, "en", pages=(Page(1, 0, 300), Page(2, 301, len(text))))])
        parts = archive.index.browsing.story_parts(archive.document("d"))
        within = archive.index.browsing.story_parts(archive.document("d"), Span(290, 320))
    assert "".join(text[slice(*part.span)] for part in parts) == text
    assert [(part.page.number, part.story.headline.rstrip(".")) for part in parts] == [
        (1, "WRECK OF THE HERON"),
        (2, "WRECK OF THE HERON"),
        (2, "THE NEW QUAY"),
    ]
    assert [part.span for part in within] == [(290, 301), (301, 320)]
