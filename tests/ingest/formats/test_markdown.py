import pytest


@pytest.mark.parametrize("end", ["\n", " \n", "  \r\n"])
def test_front_matter_and_page_marks_may_have_spaces_after_them(deliver, end):
    rule = "-" * 48
    lines = [
        "---",
        "title: The Ferry",
        "date: 1887-03-21",
        "---",
        f"{{0}}{rule}",
        "Lost",
        f"{{1}}{rule}",
        "Saved",
    ]
    document = deliver({"n.md": end.join(lines)}).only
    assert (document.title, document.date) == ("The Ferry", "1887-03-21")
    assert [document.text[page.start : page.end].strip() for page in document.pages] == ["Lost", "Saved"]
