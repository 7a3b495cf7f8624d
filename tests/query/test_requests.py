import pytest

from reticent.query.requests import is_for_gathering, kind_wanted


@pytest.mark.parametrize(
    ("typed", "kind"),
    [
        ("all deaths in this issue", "deaths"),
        ("List all the marriages.", "marriages"),
        ("alle Brände in dieser Ausgabe", "Brände"),
        ("tous les décès de ce numéro", "décès"),
        ("all mentions of Parkins", None),
        ("Allen Street", None),
    ],
)
def test_a_request_for_all_of_a_kind_gives_that_kind(typed, kind):
    assert kind_wanted(typed) == kind


@pytest.mark.parametrize(
    ("typed", "leads"),
    [
        ("Which steam packets ran to Cork?", True),
        ("Who were the guests?", True),
        ("everything on Sheriff Parkins", True),
        ("Which ship was carrying slates from Wales?", False),
        ("What did James say?", False),
    ],
)
def test_only_a_request_with_many_answers_leads_to_gathering(typed, leads):
    assert is_for_gathering(typed) == leads
