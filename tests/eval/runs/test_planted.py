import pytest

from benchmarks.planted import PARTS, plant
from reticent.corpora.twins import load_corpus
from reticent.settings import Settings


@pytest.mark.parametrize("part", PARTS)
def test_planted_faults_get_their_cause_and_identical_twins_never_blame_the_source(files, part):
    corpus = load_corpus(files.clean, files.clean, files.questions)
    control, *faults = plant(corpus, [q for q in corpus.questions if q.answerable], Settings(), part)
    assert len(faults) >= 3 and all(fault.named for fault in faults)
    assert sum(fault.named for fault in faults) >= 0.95 * sum(len(fault.failed) for fault in faults)
    on_identical_twins = [control, *(fault for fault in faults if fault.cause != "source")]
    assert all(case["cause"] != "source" for result in on_identical_twins for case in result.cases)
