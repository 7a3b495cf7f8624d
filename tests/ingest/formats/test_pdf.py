import pytest

from tests.ingest.samples import pdf, picture, saved

LEFT, RIGHT = ([f"{side} column, line number {row}" for row in range(6)] for side in ("left", "right"))
COLUMNS = [
    (x, 100 + 12 * row, line) for x, lines in ((50, LEFT), (260, RIGHT)) for row, line in enumerate(lines)
]
HEADLINE = "A HEADLINE THAT RUNS ACROSS BOTH OF THE COLUMNS BELOW"


@pytest.mark.parametrize(
    "drawn",
    [COLUMNS, sorted(COLUMNS, key=lambda line: line[1]), COLUMNS[6:] + COLUMNS[:6]],
    ids=["down", "across", "right first"],
)
def test_columns_are_read_in_order_however_they_were_drawn(deliver, drawn):
    assert deliver({"1.pdf": pdf([(50, 70, HEADLINE), *drawn])}).texts == [
        " ".join([HEADLINE, *LEFT, *RIGHT])
    ]


def test_a_wide_gap_in_justified_text_is_no_gutter(deliver):
    loose = [(50, 190, "the roll was passed"), (190, 190, "for future refer-"), (50, 202, "ence.")]
    text = deliver(
        {"1.pdf": pdf([*COLUMNS[:6], *loose, *((x + 100, y, line) for x, y, line in COLUMNS[6:])])}
    )
    assert text.texts == [" ".join([*LEFT, "the roll was passed for future refer- ence.", *RIGHT])]


def test_a_table_is_read_across(deliver):
    cells = [(50, 100, "rye"), (150, 100, "12"), (50, 112, "oats"), (150, 112, "9")]
    assert deliver({"1.pdf": pdf(cells)}).texts == ["rye 12 oats 9"]


def test_pages_have_boxes_in_points_from_the_top(deliver):
    first, blank, third = deliver({"a.pdf": pdf([(50, 100, "one")], [], [(50, 100, "three")])}).documents
    assert (first.id, blank.text, third.pages[0].number, third.pages[0].unit) == ("a:p1", "", 3, "point")
    assert first.words[0][2:5] == pytest.approx((50, 91, 18), abs=2)


def test_boxes_turn_with_the_page(deliver):
    document = deliver({"a.pdf": pdf([(50, 100, "one")], rotate=90)}).only
    assert (document.text, document.pages[0].width) == ("one", 800)
    assert document.words[0][2:4] == pytest.approx((698, 50), abs=3)


@pytest.mark.parametrize("rotate", [0, 90])
def test_columns_that_are_drawn_sideways_are_read_in_order(deliver, rotate):
    across = sorted(COLUMNS, key=lambda line: line[1])
    assert deliver({"1.pdf": pdf(across, rotate=rotate, sideways=True)}).texts == [" ".join(LEFT + RIGHT)]


def test_a_line_end_hyphen_is_kept_as_printed(deliver):
    assert (
        deliver({"1.pdf": pdf([(50, 100, "the light-"), (50, 112, "house")])}).only.text
        == "the light-\nhouse"
    )


@pytest.mark.parametrize("drawn", [[(50, 100, "gfe dcba")], [(74, 100, "dcba"), (50, 100, "gfe")]])
def test_right_to_left_text_comes_in_logical_order(deliver, drawn):
    assert deliver({"1.pdf": pdf(drawn, letters="שלוםלכן")}).only.text == "שלום לכן"


def test_arabic_whose_glyphs_are_spelt_out_as_browsers_print_it_is_not_backwards(deliver):
    glyphs = "".join(f"/Span<</ActualText<FEFF{ord(letter):04X}>>>BDC (x) Tj EMC " for letter in "سافر"[::-1])
    assert deliver({"1.pdf": pdf([(50, 100, f") Tj {glyphs}(")])}).only.text == "سافر"


def test_the_scan_of_a_one_page_pdf_is_part_of_it(deliver):
    result = deliver({"1.pdf": pdf([(50, 100, "one")]), "1.png": saved(picture("one"))})
    assert result.only.pages[0].image.endswith("1.png")


def test_bytes_before_the_header_are_passed_over(deliver):
    assert deliver({"1.pdf": b"junk\n" + pdf([(50, 100, "one")])}).texts == ["one"]


def test_a_damaged_pdf_fails_by_name(deliver):
    assert "1.pdf" in deliver({"1.pdf": b"%PDF-1.4\nrubbish"}).failure
