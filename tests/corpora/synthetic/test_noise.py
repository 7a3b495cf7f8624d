import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from reticent.corpora import demo
from reticent.corpora.synthetic.confusions import learn_confusions
from reticent.corpora.synthetic.noise import add_noise, noisy_twins
from reticent.runtime.errors import InputError, UsageError


@pytest.fixture(scope="module")
def corpus():
    return demo.load()


def measured(noisy, clean):
    errors = sum(Levenshtein.distance(noisy[id].text, twin.text) for id, twin in clean.items())
    return errors / sum(len(twin.text) for twin in clean.values())


@pytest.mark.parametrize("learnt", [False, True])
@pytest.mark.parametrize("rate", [0, 0.01, 0.1, 0.3])
def test_the_error_rate_is_the_one_asked_for(corpus, rate, learnt):
    twins = [(scan.text, corpus.clean[id].text) for id, scan in corpus.ocr.items()]
    noisy = noisy_twins(corpus.clean, rate, confusions=learn_confusions(twins) if learnt else None)
    assert measured(noisy, corpus.clean) == pytest.approx(rate, rel=0.1)


def test_noise_depends_on_the_seed_and_not_on_other_documents(corpus):
    id, alone = "bote-glocke", {"bote-glocke": corpus.clean["bote-glocke"]}
    assert noisy_twins(corpus.clean, 0.1, 3)[id] == noisy_twins(alone, 0.1, 3)[id]
    assert noisy_twins(alone, 0.1, 3) != noisy_twins(alone, 0.1, 4)


def test_a_script_without_known_confusions_gets_errors_of_its_own_letters():
    text = "Η γέφυρα χτίστηκε πάνω από το ποτάμι " * 20
    noisy = add_noise(text, 0.1)
    assert Levenshtein.distance(noisy, text) / len(text) == pytest.approx(0.1, rel=0.15)
    assert set(noisy) <= set(text + ".-")


def test_learnt_confusions_are_those_of_the_twins():
    clean = "One fine morning in the autumn, the fishermen came back from the northern banks with a whale."
    learnt = learn_confusions([(clean.replace("m", "rn", 2), clean)] * 10)
    assert {printed: list(readings) for printed, readings in learnt.readings.items()} == {"m": ["rn"]}
    assert add_noise("m" * 100, 0.1, confusions=learnt).count("rn") == 5


def test_identical_twins_teach_nothing():
    with pytest.raises(InputError, match="do not differ"):
        learn_confusions([("The same text.", "The same text.")])


@pytest.mark.parametrize("rate", [-0.1, 5, float("nan")])
def test_an_impossible_rate_is_refused(rate):
    with pytest.raises(UsageError, match=r"0\.05 for 5%"):
        add_noise("text", rate)


@given(st.text(max_size=200), st.floats(0, 0.5), st.integers())
def test_no_text_gets_much_more_than_its_share_of_errors(text, rate, seed):
    assert Levenshtein.distance(add_noise(text, rate, seed), text) <= rate * len(text) + 2
