import pytest
from hypothesis import given
from hypothesis import strategies as st

from reticent import Settings
from reticent.eval.systems.recording import Recording, playing
from reticent.models.language_model import load_language_model
from reticent.runtime.errors import ModelError

PROMPT = [{"role": "user", "content": "The lighthouse was designed by Edmund Harrowgate. Who designed it?"}]


@given(st.text('ab "', max_size=40), st.text('abc "', max_size=40))
def test_any_reply_comes_back_letter_for_letter(tmp_path_factory, prompt, reply):
    recording, messages = Recording(tmp_path_factory.getbasetemp() / "none"), [{"content": prompt}]
    recording.add(messages, reply)
    assert recording.reply(messages) == reply


def test_a_recording_holds_no_words_of_its_prompt_and_plays_through_the_real_client(tmp_path):
    recording = Recording(tmp_path / "replies.jsonl")
    recording.add(PROMPT, '{"answer": "Edmund Harrowgate"}')
    recording.save()
    assert "Harrowgate" not in (tmp_path / "replies.jsonl").read_text()
    with playing(loaded := Recording(tmp_path / "replies.jsonl"), Settings()) as settings:
        model = load_language_model(settings)
        assert model.complete(PROMPT).text == '{"answer": "Edmund Harrowgate"}'
        with pytest.raises(ModelError, match="recording has no reply"):
            model.complete([{"role": "user", "content": "Another question?"}])
    assert len(loaded.missing) == 1
