from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from reticent import Archive
from reticent.ingest.delivery import Sourced, read_delivery
from reticent.ingest.passages import stories_of
from reticent.ingest.stories import stories
from reticent.records.documents import Document, Page, Story, WordBox
from reticent.settings import Settings
from reticent.text import running_text

FIRE = """A granary belonging to Edwin Marsh caught
fire on Monday evening, and several hundred
bushels of barley were burned before the
engines arrived from the village."""
WRECK = """The schooner Petrel struck upon the outer
ledge during a thick fog, and her captain
brought every sailor safely ashore in the
longboat shortly before midnight."""
MORE_FIRE = """The granary had been insured, and Marsh
believes that the barley caught from a lamp
which was left burning that evening, before
the engines could be fetched."""
TRIAL = """Thomas Reed was indicted for stealing a
silver teapot from his employer. The jury
found him guilty, and he was sentenced to
twelve months of labour."""


def text_of(*parts: str, publication: str | None = None) -> Document:
    return Document("d", "\n".join(parts), publication=publication)


def printed(*parts: str | tuple[str, float], space: float = 0) -> Document:
    """Set one column. A pair is a centred heading and its type size, and `space` parts the paragraphs."""
    text, y, boxes = "", 1000.0, []
    for part in parts:
        content, size = part if isinstance(part, tuple) else (part, 0)
        y += 10 if size else space
        rows = content.split("\n")
        for at, row in enumerate(rows):
            height = 10 * (size or 1)
            width = min(len(row) * height / 2, 220)
            left = (220 - width) / 2 if size else 10 * (at == 0)
            width = width if size or at == len(rows) - 1 else 220 - left
            boxes.append(WordBox(len(text), len(text) + len(row), left, y, width, height))
            text += f"{row}\n"
            y += height + 2
    return Document("d", text, pages=(Page(1, 0, len(text), 1500, 3000),), words=tuple(boxes))


def openings(document: Document) -> list[str]:
    return [document.text[story.start : story.end].split("\n")[0] for story in stories(document)]


def headlines(document: Document) -> list[str | None]:
    return [story.headline for story in stories(document)]


def test_empty_text_has_no_story_and_plain_text_has_one() -> None:
    assert stories(text_of("")) == []
    assert stories(text_of(FIRE, MORE_FIRE)) == [Story(0, len(FIRE) + len(MORE_FIRE) + 1)]


def test_each_heading_opens_a_story_and_names_it() -> None:
    document = text_of("A GRANARY BURNED.", FIRE, "LOSS OF A\nSCHOONER.", WRECK)
    assert headlines(document) == ["A GRANARY BURNED", "LOSS OF A SCHOONER"]
    assert openings(document) == ["A GRANARY BURNED.", "LOSS OF A"]


def test_a_heading_over_more_of_the_same_matter_does_not_cut() -> None:
    assert headlines(text_of("A GRANARY BURNED.", FIRE, "THE CAUSE.", MORE_FIRE)) == ["A GRANARY BURNED"]


def test_decks_and_subheadings_stay_with_their_headline() -> None:
    document = printed(
        ("GREAT STORM\nON THE COAST", 2.5),
        ("Much Damage Done", 1.4),
        FIRE,
        ("The Cause.", 1),
        MORE_FIRE,
        ("SERVANT SENT\nTO PRISON", 2.5),
        ("Jury Soon Agreed", 1.4),
        TRIAL,
    )
    assert headlines(document) == ["GREAT STORM ON THE COAST", "SERVANT SENT TO PRISON"]


def test_a_subheading_over_other_matter_does_not_cut_but_costs_the_headline() -> None:
    storm = ("GREAT STORM\nON THE COAST", 2.5), ("Much Damage Done", 1.4), FIRE
    assert headlines(printed(*storm, ("Other Losses.", 1), WRECK)) == [None]


def test_a_centred_line_is_a_heading_only_where_boxes_show_it() -> None:
    document = printed(FIRE, ("Lost in the fog.", 1), WRECK)
    assert headlines(document) == [None, "Lost in the fog"]
    assert headlines(replace(document, words=())) == [None]


@pytest.mark.parametrize(
    "dateline", ["DOVER, March 5.—", "SALEM , Mass. , May 2.?", "Brest, 3 décembre. ", "Kiel, 29. Juni. "]
)
def test_a_dateline_opens_a_story(dateline: str) -> None:
    assert openings(text_of(FIRE, dateline + WRECK))[1].startswith(dateline)


def test_a_dateline_takes_the_heading_above_it() -> None:
    document = text_of(FIRE, "Schooner Goes Down.", f"DOVER, March 5.—{WRECK}")
    assert headlines(document) == [None, "Schooner Goes Down"]


def test_a_letter_stays_with_the_words_that_introduce_it() -> None:
    assert len(stories(text_of(FIRE, "The owner writes as follows:", f"DOVER, March 5.—{WRECK}"))) == 1


@pytest.mark.parametrize("line_break", ["\n", " "])
def test_a_run_in_heading_parts_one_case_from_the_last_verdict(line_break: str) -> None:
    text = f"{TRIAL}\nALLEGED ARSON.—{FIRE}".replace("\n", line_break)
    assert stories(text_of(text))[1] == Story(len(TRIAL) + 1, len(text), "ALLEGED ARSON")


def test_speakers_do_not_open_stories() -> None:
    debate = text_of(TRIAL, f"THE WITNESS.—{FIRE}", f"Mr. BARLOW.—{WRECK}", f"THE WITNESS.—{TRIAL}")
    assert len(stories(debate)) == 1


def test_a_dash_opens_news_but_not_speech() -> None:
    assert len(stories(text_of(FIRE, f"— {WRECK}"))) == 2
    assert len(stories(text_of(FIRE, "— And what then?", f"— {WRECK}"))) == 1


def test_white_space_parts_news_in_brief_but_not_one_report() -> None:
    briefs = [
        FIRE,
        WRECK,
        TRIAL,
        "A concert given by Clara Winter drew\na crowded audience to the chapel, where\nall sang.",
        "Wolves have killed eleven of the lambs\nthat Jonas Field pastured beyond the\nnorthern boundary.",
        "The council has chosen Peter Lund to\nsurvey the proposed railway bridge and\nreport its cost.",
        "Measles having spread, Doctor Hale has\nclosed both schools until further notice\nfrom the county.",
        "A pumpkin grown by Anna Berg weighed\nninety pounds at the autumn market, and\ngained a ribbon.",
    ]
    assert briefs[3].split("\n")[0] in openings(printed(*briefs, space=5))
    assert len(stories(printed(*briefs))) == 1
    assert len(stories(printed(*[FIRE, MORE_FIRE] * 4, space=5))) == 1


def test_neither_the_masthead_nor_debris_is_a_headline() -> None:
    assert headlines(text_of("THE COAST HERAID", FIRE, publication="The Coast Herald (Dover)")) == [None]
    assert headlines(text_of("TH<E GR*N^RY B|RN?D.", FIRE)) == [None]


def test_a_running_head_does_not_cut_a_sentence() -> None:
    assert len(stories(text_of(FIRE, "It is said that", "", "COAST NEWS", "", WRECK.lower()))) == 1


def goes_on(first, second):
    return running_text.goes_on(first.text, second.text)


def test_a_story_goes_on_past_a_running_head() -> None:
    first, rest = text_of(FIRE, "It appears from the inquiry that"), "t" + MORE_FIRE[1:]
    assert goes_on(first, text_of(rest))
    assert goes_on(first, text_of("THE COAST HERALD", "", rest))


def test_a_story_does_not_go_on_into_other_matter_or_after_its_end() -> None:
    first = text_of(FIRE, "It appears from the inquiry that")
    assert not goes_on(first, text_of("t" + WRECK[1:]))
    assert not goes_on(first, text_of(MORE_FIRE))
    assert not goes_on(text_of(FIRE), text_of("t" + MORE_FIRE[1:]))
    assert not goes_on(text_of(""), text_of(""))


def test_a_heading_over_a_misread_dateline_cuts_even_under_display_type() -> None:
    storm = ("GREAT STORM\nON THE COAST", 2.5), ("Much Damage Done", 1.4), FIRE
    document = printed(*storm, ("Schooner Goes Down.", 1), f"Dovr.K , Mnrch fi. [ Special\n{WRECK}")
    assert headlines(document) == ["GREAT STORM ON THE COAST", "Schooner Goes Down"]


@pytest.mark.parametrize("line_break", ["\n", " "])
def test_a_new_defendant_after_a_verdict_opens_a_story(line_break: str) -> None:
    def count(*parts: str) -> int:
        return len(stories(text_of("\n".join([WRECK, *parts]).replace("\n", line_break))))

    charge = "was charged with breaking a window in the market place, and was acquitted."
    assert count(TRIAL, f"Henry Cole, a carter, {charge}") == 2
    assert count(TRIAL, f"Thomas Reed, the same man, {charge}") == 1
    assert count(FIRE, f"Henry Cole, a carter, {charge}") == 1


def test_a_headline_is_withheld_where_other_matter_may_follow_uncut() -> None:
    assert headlines(printed(("A GRANARY BURNED.", 1), FIRE, MORE_FIRE, space=8)) == ["A GRANARY BURNED"]
    assert headlines(printed(("A GRANARY BURNED.", 1), FIRE, WRECK, space=8)) == [None]
    assert headlines(text_of("A GRANARY BURNED.", *[FIRE] * 60)) == [None]


@pytest.mark.parametrize("heading", ["NOVEMBER, 1832.", "KIEL, 29. JUNI", "BY WIRE TO THE COAST HERAID."])
def test_neither_a_date_nor_a_credit_is_a_headline(heading: str) -> None:
    assert set(headlines(text_of(WRECK, heading, FIRE, publication="The Coast Herald"))) == {None}


def test_a_title_covers_a_whole_text_but_only_the_first_story_of_a_marked_article() -> None:
    def cited(document: Document) -> list[str | None]:
        return [story.headline for story in stories_of(document, Settings())]

    page = replace(printed(FIRE, f"DOVER, March 5.—{WRECK}"), title="Fires", publication="The Coast Herald")
    assert cited(page) == [None, None]
    assert cited(replace(page, extra={"kind": "article"})) == [None, ""]
    assert cited(replace(page, title="THE COAST HERAID")) == ["", ""]


def test_a_passage_is_not_cited_under_the_masthead(tmp_path: Path) -> None:
    page = replace(printed(FIRE), title="THE COAST HERALD", publication="The Coast Herald")
    with Archive(tmp_path, Settings().changed({"retrieval.dense": False}), create=True) as archive:
        archive.add([page, replace(page, id="e", title="A Fire")])
        titles = {passage.document: passage.title for passage in archive.search("granary").passages}
    assert titles == {"d": None, "e": "A Fire"}


def delivered(folder: Path) -> list[Document]:
    return [item.document for item in read_delivery([folder], Settings().ingest) if isinstance(item, Sourced)]


def story_with(words: str, documents: list[Document]) -> tuple[str, str | None]:
    """Return the text and the headline of the first story that holds the words."""
    document = next(document for document in documents if words in document.text)
    story = next(
        story for story in stories_of(document, Settings()) if document.text.index(words) < story.end
    )
    return document.text[story.start : story.end], story.headline


def test_the_statesman_has_its_cases_apart_and_its_trial_joined(shared: Path) -> None:
    documents = delivered(shared / "formats/bl-mets-alto")
    text, headline = story_with("Richard Lilley", documents)
    assert "the Jury pronounced" in text
    assert "found Guilty" not in text
    assert headline == ""
    first, second = (document for document in documents if "Parkins" in document.text)
    assert goes_on(first, second)
    assert not goes_on(second, first)


def test_a_list_of_petitioners_stays_with_its_decision(shared: Path) -> None:
    text, _ = story_with("Fuchs, Charles", delivered(shared / "formats/bnl-mets-alto"))
    assert "sont rejetées" in text


def test_a_patient_is_apart_from_the_items_around_her(shared: Path) -> None:
    text, headline = story_with("Mrs. William G. McAdoo", delivered(shared / "formats/loc-ndnp-mets-alto"))
    assert "typhoid fever" in text
    assert "bombarded" not in text
    assert "Venice" not in text
    assert text.startswith(f"{headline}.")
    assert headline == "MRS. McADOO HAS TYPHOID"


PIECES = [FIRE, WRECK, TRIAL, "\n", "\n\n", "\r\n", " ", "— ", "A HEADING.", "Kiel, 29. Juni. ", "BAD FIRE.—"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=12), max_size=25).map("".join)
BOXES = st.lists(st.tuples(*[st.integers(0, 900)] * 5), max_size=30)


@seed(21)
@settings(max_examples=200, deadline=None)
@given(TEXTS, BOXES, st.sampled_from([None, 0, 900]))
def test_stories_tile_any_text(text: str, boxes: list[tuple[int, ...]], height: int | None) -> None:
    words = tuple(WordBox(at, at + 1, *box) for at, *box in sorted(boxes) if at < len(text))
    pages = () if height is None else (Page(1, 0, len(text), height, height),)
    found = stories(Document("d", text, pages=pages, words=words))
    assert "".join(text[story.start : story.end] for story in found) == text
    assert all(story.start < story.end and len(story.headline or "") <= 120 for story in found)
    assert all(one.end == other.start for one, other in pairwise(found))
