import pytest

from reticent import Archive, Document

WRECK = (
    "The schooner Zanthippe struck on the Gull Rocks on Tuesday night, and went to pieces before morning. "
    "Of her crew, {} were drowned, and the master was taken off by the lifeboat."
)
ARRIVALS = (
    "SHIPPING NEWS. The following steamers arrived at Kelmouth yesterday: the Albatross, from Bergen; "
    "the Petrel, from Cork; and the Cormorant, from Bilbao."
)
DOCUMENTS = [
    Document("arrivals", ARRIVALS, "en", "1881-05-02", "Courier"),
    Document(
        "earlier", "The steamer Petrel reached Kelmouth on Monday with <b>coal</b>.", "en", "1880", "Post"
    ),
    Document("wreck", WRECK.format(7), "en", "1887-03-21", "Courier"),
    Document("reprint", WRECK.format(7).replace("pieces", "pieccs"), "en", "1887-03-24", "Post"),
    Document("differing", WRECK.format(9), "en", "1887-03-23", "Herald"),
    Document(
        "german",
        "Der Schoner Zanthippe lief Dienstag nachts auf die Gull Rocks und zerbrach vor dem Morgen. "
        "Von der Mannschaft ertranken sieben, und der Kapitän wurde vom Rettungsboot geborgen.",
        "de",
        "1887-03-28",
        "Bote",
    ),
    Document(
        "launch", "The Zanthippe was launched from Mr. Orr's yard before a crowd.", "en", "1871", "Post"
    ),
    Document("undated", "A painting of the Zanthippe hangs in the town hall.", "en"),
    Document(
        "fair", "The cattle fair was well attended, and prices were firm.", "en", "1881-05-02", "Courier"
    ),
]


@pytest.fixture(scope="session")
def gazette(tmp_path_factory):
    """The folder of a small archive with a list, a reprint, and accounts that differ."""
    with Archive(tmp_path_factory.mktemp("gazette") / "archive", create=True) as archive:
        archive.add(DOCUMENTS)
        return archive.path


@pytest.fixture
def archive(gazette):
    with Archive(gazette) as opened:
        yield opened
