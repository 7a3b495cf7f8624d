import csv
import io

import pandas as pd
import pytest

from reticent.runtime.spreadsheets import csv_text


def rows(table):
    return list(csv.reader(io.StringIO(csv_text(table), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@name", " =1", "\t1"])
def test_text_that_a_spreadsheet_would_compute_stays_text(text):
    assert rows([{text: text}]) == [[f"'{text}"], [f"'{text}"]]


def test_numbers_stay_numbers_and_missing_values_are_empty():
    table = pd.DataFrame([{"name": 'a, "b"\nc', "difference": -0.25}, {"name": "d"}])
    assert rows(table) == [["name", "difference"], ['a, "b"\nc', "-0.25"], ["d", ""]]
