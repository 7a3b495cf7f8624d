from benchmarks.planted import plant
from reticent.core.settings import Settings
from reticent.corpora.twins import load_corpus


def test_planted_faults_get_their_cause_and_identical_twins_never_blame_the_source(files):
    corpus = load_corpus(files.clean, files.clean, files.questions)
    control, *faults = plant(
        corpus, [question for question in corpus.questions if question.answerable], Settings()
    )
    assert len(faults) == 6 and all(fault.named for fault in faults)
    assert sum(fault.named for fault in faults) >= 0.95 * sum(len(fault.failed) for fault in faults)
    on_identical_twins = [control, *(fault for fault in faults if fault.cause != "source")]
    assert all(case["cause"] != "source" for result in on_identical_twins for case in result.cases)
