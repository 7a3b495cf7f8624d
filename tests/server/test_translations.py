import re
from pathlib import Path
from typing import get_args

import pytest

import reticent.server
from reticent.calibration.standing import Standing
from reticent.records.answers import Reason
from reticent.server.translations import LANGUAGES, wording


def blanks(language):
    """The names that each sentence fills in."""
    return {
        f"{table}.{name}": set(re.findall(r"\{(\w+)\}", str(sentence)))
        for table, sentences in wording(language).sentences.items()
        for name, sentence in sentences.items()
    }


@pytest.mark.parametrize("language", sorted(set(LANGUAGES) - {"en"}))
def test_every_language_has_every_sentence(language):
    assert blanks(language) == blanks("en")


def test_every_sentence_that_is_called_for_exists():
    folder = Path(reticent.server.__file__).parent
    source = "".join(path.read_text() for kind in ("py", "html") for path in folder.rglob(f"*.{kind}"))
    wanted = set(re.findall(r"\bt\([\"'](\w+\.\w+)[\"'][,) ](?!~)", source))
    wanted |= {f"problem.{name}" for name in re.findall(r'Problem\(\d+, "(\w+)"', source)}
    wanted |= {f"{table}.{reason}" for table in ("reason", "advice") for reason in get_args(Reason)}
    wanted |= {f"status.{standing}" for standing in get_args(Standing)}
    assert len(wanted) > 100 and wanted <= blanks("en").keys()


def test_a_date_is_as_precise_as_its_source():
    dates = [wording("de").date(iso) for iso in ("1887", "1887-03", "1887-03-21")]
    assert dates == ["1887", "März 1887", "21. März 1887"]


def test_a_range_or_a_guess_is_shown_as_one():
    dates = [
        wording("en").date(date) for date in ("1887~", "1887-03?", "1887/1889-03-21", "../1900", "1887/..")
    ]
    assert dates == [
        "about 1887",
        "March 1887 (?)",
        "1887 – 21 March 1889",
        "1900 or earlier",
        "1887 or later",
    ]
