import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reticent.records.calendar_dates import AmbiguousDate, order_shown
from reticent.records.dates import date_range, is_day, listed_year, parse_date
from reticent.runtime.errors import InputError


@pytest.mark.parametrize(
    ("date", "spellings"),
    [
        ("1887", ["1887", "[1887]", "1887.", "1887.0", "1887-00-00", "1887-XX-XX", "1887-01-01/1887-12-31"]),
        ("1887~", ["1887~", "ca. 1887", "c1887", "[circa 1887]", "um 1887", "vers 1887"]),
        ("1887?", ["1887?", "[1887?]", "probably 1887"]),
        ("1887/1889", ["1887/1889", "1887-1889", "1887 – 1889", "1887-89", "[between 1887 and 1889]"]),
        ("1887~/1889~", ["ca. 1887-1889", "1887~/1889"]),
        ("1880/1889", ["188X", "1880s", "[188-]", "late 1880s", "1880er Jahre", "années 1880"]),
        ("1880?/1889?", ["[188-?]"]),
        ("1800/1899", ["18--", "19th century", "19. Jh.", "XIXe siècle"]),
        ("1887-03/1887-05", ["Spring 1887", "1887-21", "March-May 1887", "1887 March-May"]),
        ("1887-12/1888-02", ["Winter 1887/88", "December 1887 to February 1888"]),
        (
            "1887-03-21/1887-03-28",
            ["21-28 March 1887", "March 21-28, 1887", "21.-28.03.1887", "1887-03-21/28"],
        ),
        ("1887-12-28/1888-01-03", ["28 December - 3 January 1888"]),
        ("../1900", ["../1900", "before 1900", "vor 1900"]),
        ("1887/..", ["1887/..", "1887-", "after 1887"]),
        ("1887-03-04", ["Mar-04-1887", "04/Mar/1887", "1887-Mar-04"]),
        ("1887-03", ["1887-03", "03/1887", "1887-03-XX", "March 1887", "mars 1887"]),
        (
            "1887-03-21",
            ["18870321", "1887/3/21", "21.03.1887", "3/21/1887", "21. III. 1887", "1887年3月21日"],
        ),
        (
            "1887-03-21",
            ["1887-03-21T23:00:00-05:00", "March 21st, 1887", "den 21ten März 1887", "21-Mar-1887"],
        ),
    ],
)
def test_a_date_is_as_precise_and_as_sure_as_it_was_written(date, spellings):
    assert [parse_date(written) for written in spellings] == [date] * len(spellings)


@pytest.mark.parametrize(
    "written",
    [
        "21/03/87",
        "1887-02-30",
        "1887-13",
        "1887-21-03",
        "Michaelmas 1887",
        "yesterday",
        "21 March",
        "45000",
        "",
    ],
)
def test_nothing_is_made_up(written):
    with pytest.raises(InputError, match="not a date"):
        parse_date(written)


@given(st.dates(max_value=datetime.date(2100, 12, 31)))
def test_day_and_month_are_never_swapped(day):
    written = f"{day.day}/{day.month}/{day.year:04}"
    assert parse_date(written, "dmy") == day.isoformat()
    assert order_shown(written) == ("dmy" if day.day > 12 else None)
    if day.day <= 12 and day.day != day.month:
        with pytest.raises(AmbiguousDate):
            parse_date(written)
    else:
        assert parse_date(written) == day.isoformat()


def test_a_range_runs_from_the_first_day_to_the_last():
    assert [date_range(date) for date in ("1888", "1888-02")] == [(18880101, 18881231), (18880201, 18880229)]
    assert [date_range(date) for date in ("1888~", "1887-03?/1889?")] == [
        (18880101, 18881231),
        (18870301, 18891231),
    ]


def test_a_range_may_not_run_backwards():
    with pytest.raises(InputError, match="ends before it begins"):
        parse_date("1889-1887")


def test_only_a_sure_day_is_a_day_and_each_date_has_a_year_to_be_listed_under():
    dates = ["1887-03-21", "1887-03-21~", "1887-03/..", "../1887-03", "1887/1889"]
    assert [is_day(date) for date in dates] == [True, False, False, False, False]
    assert set(map(listed_year, dates)) == {"1887"}


PIECES = [
    "1887",
    "1889",
    "188",
    "03",
    "21",
    "0",
    "9999",
    "-",
    "/",
    "..",
    "?",
    "~",
    "X",
    "s",
    " ",
    "[",
    "ca. ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=7).map("".join))
def test_any_text_is_refused_or_gives_a_date_that_reads_back_as_itself(written):
    try:
        date = parse_date(written)
    except InputError:
        return
    assert parse_date(date) == date
    assert date_range(date)[0] <= date_range(date)[1]
