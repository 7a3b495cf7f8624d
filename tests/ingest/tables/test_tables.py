import csv
import datetime
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reticent.corpora.layouts.question_files import load_questions
from tests.ingest.samples import workbook, write

ROWS = [
    {"id": "007", "text": "The café, burned", "date": "1887-03-21", "language": "en"},
    {"id": "8", "text": "Markt", "date": "1887", "language": "de"},
]
CELLS = [list(ROWS[0]), *(list(row.values()) for row in ROWS)]


def fields(result):
    assert result.failures == []
    return [{name: getattr(document, name) for name in ROWS[0]} for document in result.documents]


@pytest.mark.parametrize(
    "table",
    [
        'id,text,date,language\n007,"The café, burned",1887-03-21,en\n8,Markt,1887,de',
        "\ufeffCuttings;;\r\n\r\nID;Text;Date;Language\r\n007;The café, burned;21.03.1887;EN"
        "\r\n;;;\r\n8;Markt;1887;ger",
        "sep=|\n id | text | date | lang\n007|The café, burned|21 March 1887|English\n8|Markt|1887.0|de-CH",
        'text\tid\tdate\tlanguage\t\rThe café, burned\t="007"\t3/21/1887\ten\t\rMarkt\t8\t[1887]\tDeutsch\t',
        'id,text,date,language\n007,"The café, burned",18870321,en\nid,text,date,language\n8,Markt,1887,de',
    ],
)
def test_a_table_as_people_save_it_gives_the_same_documents(deliver, table):
    assert fields(deliver({"t.csv": table})) == ROWS


@pytest.mark.parametrize(
    "content",
    [
        "\n\n".join(map(json.dumps, ROWS)),
        json.dumps(ROWS, indent=1),
        json.dumps({"count": 2, "documents": ROWS}),
        json.dumps({row["id"]: {name: row[name] for name in list(row)[1:]} for row in ROWS}),
        "".join(json.dumps(row, indent=1) for row in ROWS),
    ],
)
@pytest.mark.parametrize("name", ["t.json", "t"])
def test_json_in_any_usual_shape_gives_the_same_documents(deliver, content, name):
    assert fields(deliver({name: content})) == ROWS


def test_workbooks_and_parquet_give_the_same_documents(deliver):
    import pyarrow.parquet
    import xlwt

    sheet = (book := xlwt.Workbook()).add_sheet("a")
    for row, cells in enumerate(CELLS):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(old := io.BytesIO())
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(ROWS), parquet := io.BytesIO())
    for content in (old.getvalue(), parquet.getvalue(), workbook([["Notes"]], [["Cuttings"], [], *CELLS])):
        assert fields(deliver({"t": content})) == ROWS


def test_a_cells_format_keeps_zeros_and_precision(deliver):
    rows = [["id", "text", "date"], [7, "a", datetime.date(1923, 3, 1)]]
    document = deliver({"t.xlsx": workbook(rows, formats={"A2": "000", "C2": "mmm yyyy"})}).only
    assert (document.id, document.date) == ("007", "1923-03")


def test_a_text_that_excel_cut_off_is_reported(deliver):
    assert "cut off" in deliver({"t.xlsx": workbook([["id", "text"], [1, "a" * 32_767]])}).failure


@given(
    st.lists(st.text("ab\"',;|\t\n é", min_size=1).filter(str.strip), min_size=1, max_size=4),
    st.sampled_from(",;\t|"),
)
def test_any_text_survives_a_delimited_file(deliver, texts, separator):
    csv.writer(table := io.StringIO(), delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    assert [document.text for document in deliver({"t.csv": table.getvalue()}).documents] == texts


@given(st.text(), st.booleans())
def test_any_text_survives_json_lines(deliver, text, escaped):
    assert deliver({"t.jsonl": json.dumps({"id": 1, "text": text}, ensure_ascii=escaped)}).only.text == text


def test_quotes_in_a_tsv_that_does_not_quote_are_text(deliver):
    assert deliver({"t.tsv": 'id\ttext\n1\t"Stop," he said\n2\t"Go'}).texts == ['"Stop," he said', '"Go']


def test_a_stray_nul_is_not_taken_for_another_encoding(deliver):
    assert deliver({"t.csv": "id,text\n1,Markt\0"}).only.text == "Markt\0"
    assert "--encoding" in deliver({"t.csv": "id,text\n1,Markt".encode("utf-16-le")}).failure


def test_markup_and_formulas_stay_text(deliver):
    assert deliver({"t.csv": "id,text\n1,<b>a</b> &amp; b\n2,=1+1"}).texts == ["<b>a</b> &amp; b", "=1+1"]


def test_options_name_the_columns_and_the_rest_are_kept(deliver):
    files = {"t.csv": "Nr,Inhalt,Tag,Blatt,shelf\n1,Markt,1887,Bote,A4"}
    assert "--id-column and --text-column" in deliver(files).failure
    document = deliver(
        files, id_column="nr", text_column="Inhalt", date_column="Tag", publication_column="Blatt"
    ).only
    assert (document.id, document.date, document.publication, document.extra) == (
        "1",
        "1887",
        "Bote",
        {"shelf": "A4"},
    )


def test_a_date_in_three_columns_keeps_its_day(deliver):
    result = deliver({"t.csv": "id,text,Year,Month,Day\n1,a,1887,3,4\n2,b,1887,March,\n3,c,1887,,"})
    assert [document.date for document in result.documents] == ["1887-03-04", "1887-03", "1887"]


def test_a_day_number_is_not_taken_for_a_year(deliver, caplog):
    result = deliver({"t.csv": "id,text,date\n1,a,1887\n2,b,2500\n3,c,14000"})
    assert [document.date for document in result.documents] == [None] * 3
    assert "day numbers" in caplog.messages[0]


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("31.02.1887", "not a date"),
        ("4693", "day number"),
        ("21/03/87", "four-digit year"),
        ([1, 2], "not a date"),
    ],
)
def test_a_date_that_cannot_be_read_costs_a_row_only_its_date(deliver, caplog, written, cause):
    document = deliver({"t.jsonl": json.dumps({"id": 1, "text": "a", "date": written})}).only
    assert (document.text, document.date, document.extra) == ("a", None, {"date_as_written": str(written)})
    assert "t.jsonl, line 1" in caplog.text and cause in caplog.text


def test_many_such_rows_are_counted(deliver, caplog):
    result = deliver({"t.csv": "id,text,date\n" + "".join(f"{n},a,Lent\n" for n in range(30))})
    assert (len(result.documents), len(caplog.messages)) == (30, 6)
    assert "30 rows" in caplog.messages[-1]


def test_a_range_or_guess_also_keeps_its_own_words(deliver):
    result = deliver({"t.csv": "id,text,date\n1,a,late 1880s\n2,b,1887~\n3,c,March 1887"})
    assert [(document.date, document.extra) for document in result.documents] == [
        ("1880/1889", {"date_as_written": "late 1880s"}),
        ("1887~", {}),
        ("1887-03", {}),
    ]


def test_one_slip_in_a_column_of_years_costs_no_other_row_its_date(deliver):
    result = deliver({"t.csv": "id,text,date\n1,a,1887\n2,b,18877\n3,c,9999"})
    assert [document.date for document in result.documents] == ["1887", None, None]


@pytest.mark.parametrize(("other", "date"), [("21/03/1887", "1887-04-03"), ("03/21/1887", "1887-03-04")])
def test_the_rest_of_the_column_settles_day_and_month(deliver, other, date):
    assert deliver({"t.csv": f"id,text,date\n1,a,03/04/1887\n2,b,{other}"}).documents[0].date == date


@pytest.mark.parametrize("others", ["", "2,b,21/03/1887\n3,c,03/21/1887"])
def test_a_column_that_does_not_settle_them_is_reported(deliver, caplog, others):
    files = {"t.csv": f"id,text,date\n1,a,03/04/1887\n{others}"}
    assert deliver(files).documents[0].date is None
    assert "row 2" in caplog.text and "--date-order" in caplog.text
    assert deliver(files, date_order="dmy").documents[0].date == "1887-04-03"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",a,", "id is empty"),
        ("2,,", "no text"),
        ("2,a, b,1887", "more cells"),
        ("1.23457E+15,a,", "rounded"),
        ('2,"a,1887', "quote is left open"),
    ],
)
def test_a_bad_row_is_named_while_the_rest_loads(deliver, row, cause):
    result = deliver({"t.csv": f"id,text,date\n1,good,\n{row}\n"})
    assert "t.csv, row 3" in result.failure
    assert cause in result.failure
    assert result.texts == ["good"]


@pytest.mark.parametrize("line", ['{"id": 2, "te', "7", '{"id": 2, "text": "a", "text": "b"}', "[" * 9999])
def test_a_bad_line_of_json_is_named_while_the_rest_loads(deliver, line):
    result = deliver({"t.jsonl": f'{{"id": 1, "text": "a"}}\n{line}\n{{"id": 3, "text": "c"}}'})
    assert "t.jsonl, line 2" in result.failure
    assert result.texts == ["a", "c"]


def test_a_column_that_is_there_twice_is_reported(deliver):
    assert "two columns" in deliver({"t.csv": "id,text,Text\n1,a,b"}).failure


def test_questions_are_read_by_the_same_rules(tmp_path):
    write(
        tmp_path,
        {"q.csv": "\ufeffList\n\nID;Question;Answer;Language;Split\n007;Wer?;Müller;German;Ｔest. \n;;;;"},
    )
    (one,) = load_questions(tmp_path / "q.csv")
    assert (one.id, one.question, one.answers, one.language, one.split) == (
        "007",
        "Wer?",
        ("Müller",),
        "de",
        "test",
    )


def test_deepevals_goldens_are_questions(tmp_path):
    (path := tmp_path / "goldens.csv").write_text(
        "input,actual_output,expected_output,context\nWho built it?,Nobody,Thorne,Thorne built it.|Oats fell."
    )
    assert [(one.question, one.answers) for one in load_questions(path)] == [("Who built it?", ("Thorne",))]
