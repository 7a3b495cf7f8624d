"""Ranges and guesses, from the store to the pages."""

import pytest

from reticent import Document, Filters

DATES = {
    "range": "1887-1889",
    "guess": "ca. 1887",
    "until": "before 1850",
    "since": "1890-03/..",
    "day": "1888-05-02",
}


@pytest.fixture
def dated(room):
    room.archive.add(
        Document(id, f"The {id} ledger lists the saltpans of Quarrel Bay.", "en", date, "Ledgers")
        for id, date in DATES.items()
    )
    return room


def test_a_filter_takes_every_date_that_overlaps_it(dated):
    for first, last, ids in [
        ("1888", "1888", {"range", "day"}),
        ("1887-06", "1887-06", {"range", "guess"}),
        (None, "1700", {"until"}),
        ("1950s", None, {"since"}),
        ("1851", "1886", set()),
    ]:
        filters = Filters(first, last, ("Ledgers",))
        found = dated.archive.find("saltpans", filters=filters)
        assert {one.citation.document for one in found.documents} == ids
        hits = dated.archive.search("saltpans of Quarrel Bay in 1888", filters=filters)
        assert {hit.passage.document for hit in hits.hits} == ids


def test_each_is_counted_under_a_year_that_it_names(dated):
    assert dict(dated.archive.find("saltpans").years) == {"1850": 1, "1887": 2, "1888": 1, "1890": 1}
    assert min(year.year or 9999 for year in dated.archive.statistics().years) == 1850
    searched = dated.archive.ask(
        "Who owned the moon in 1849?", filters=Filters(publications=("Ledgers",))
    ).searched
    assert (searched.first_year, searched.last_year) == (1850, 1890)


def test_pages_and_references_show_them_as_such(dated):
    assert "1887 – 1889" in dated.page("/calendar", name="Ledgers", year="1887").text_content()
    assert "1850 or earlier" in dated.page("/calendar", name="Ledgers").text_content()
    assert "March 1890 or later" in dated.page("/issue", name="Ledgers", date="1890-03/..").text_content()
    cited = {"version": 1, "start": 0, "end": 9}
    assert "about 1887" in dated.page("/quote", document="guess", **cited).text_content()
    ris = dated.get("/quote", params=cited | {"document": "range", "format": "ris"}).text.splitlines()
    assert {"PY  - 1887", "DA  - 1887///1887 to 1889"} <= set(ris)
