import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reticent.core.dates import AmbiguousDate, date_range, order_shown, parse_date
from reticent.core.errors import InputError


@pytest.mark.parametrize(
    ("date", "spellings"),
    [
        ("1887", ["1887", "[1887?]", "ca. 1887", "1887.0", "1887-00-00"]),
        ("1887-03", ["1887-03", "03/1887", "March 1887", "mars 1887"]),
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
def test_a_date_is_as_precise_as_it_was_written(date, spellings):
    assert [parse_date(written) for written in spellings] == [date] * len(spellings)


@pytest.mark.parametrize(
    "written", ["21/03/87", "1887-02-30", "1887-1888", "yesterday", "21 March", "45000", ""]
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
