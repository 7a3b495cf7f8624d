import pytest
from hypothesis import given
from hypothesis import strategies as st

from reticent.text.views import fold, folded_view, readable, reading_view, words

PRINT = st.text(st.sampled_from("abM ſ-¬\n\u00ad\u0364⸗ﬁ1½é.\u200bß\t")) | st.text()


@pytest.mark.parametrize(
    ("printed", "read"),
    [
        ("Ver¬\nsailles", "Versailles"),
        ("Ver-\nsailles", "Versailles"),
        ("Ver- sailles", "Versailles"),
        ("Haupt- und Nebenstrasse", "Haupt- und Nebenstrasse"),
        ("Haupt-\nund Nebenstrasse", "Haupt- und Nebenstrasse"),
        ("Clermont-\nFerrand", "Clermont-Ferrand"),
        ("Muͤller iſt", "Müller ist"),
        ("oﬃce  of\tworks", "office of works"),
    ],
)
def test_models_read_modern_unbroken_words(printed, read):
    assert readable(printed) == read


def test_folding_drops_case_and_accents_but_keeps_numerals_whole():
    assert fold("L'Été, 1½ Thaler; Straße") == "l ete 1½ thaler strasse"


@given(PRINT)
def test_a_view_maps_back_in_order_and_within_its_source(source):
    for view in (reading_view(source), folded_view(source)):
        assert len(view.text) == len(view.starts) == len(view.ends)
        assert list(view.starts) == sorted(view.starts)
        assert all(0 <= start < end <= len(source) for start, end in zip(view.starts, view.ends, strict=True))


@given(PRINT)
def test_the_quick_forms_equal_the_views(source):
    assert readable(source) == reading_view(source).text
    assert words(source) == folded_view(source).text.split()


@given(PRINT, st.data())
def test_a_span_carried_to_the_source_and_back_holds_itself(source, data):
    view = reading_view(source + "end")
    start = data.draw(st.integers(0, len(view.text) - 1))
    end = data.draw(st.integers(start + 1, len(view.text)))
    back = view.from_source(*view.to_source(start, end))
    assert back.start <= start < end <= back.end
