import pytest

from reticent.generation.fingerprint import identity, source_hash
from reticent.settings import Settings


@pytest.mark.parametrize(
    ("edited", "counts"),
    [
        ("text/views.py", True),
        ("eval/probes/effort.py", True),
        ("settings/profile.json", True),
        ("a_new_folder/part.py", True),
        ("cli/main.py", False),
        ("eval/report/plots.py", False),
    ],
)
def test_every_edit_changes_the_source_hash_unless_it_only_presents_results(tmp_path, edited, counts):
    (path := tmp_path / edited).parent.mkdir(parents=True)
    hashes = set()
    for content in "before", "after":
        path.write_text(content)
        hashes.add(source_hash.__wrapped__(tmp_path))
    assert (len(hashes) == 2) is counts


def test_the_source_counts_for_a_run_and_not_for_a_calibration():
    assert source_hash() in identity(Settings(), source=True)["code"]
    assert source_hash() not in identity(Settings())["code"]
