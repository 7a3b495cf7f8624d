"""The reader against mocks of what each server's documentation, source or issue tracker describes."""

import json

import pytest

from reticent.generation.readers.language_model import LanguageModelReader
from reticent.models import chat as client
from reticent.models.messages import PromptTooLong
from reticent.models.usage import metered
from reticent.records.documents import Passage
from reticent.runtime.errors import ModelError
from tests.chat_server import Response, completion, serving

TEXT = "The lighthouse was designed by Edmund Harrowgate."
REPLY = json.dumps({"quotes": [{"passage": 1, "text": TEXT}], "answer": "Harrowgate", "confidence": 0.9})
THOUGHTS = 1408


@pytest.fixture(autouse=True)
def _nothing_learnt(monkeypatch):
    """Another test's server may have had the same port."""
    monkeypatch.setattr(client, "_rejected_by", {})


def answer(server, text=TEXT, **chat):
    reader = LanguageModelReader(server.settings(**chat))
    (candidate,) = reader.propose("Who designed it?", [Passage("d", 1, 0, len(text), text)])
    return candidate.answer, candidate.stated


def refused(message, status=400, **fields):
    return Response({"error": {"message": message} | fields}, status)


def ollama(request):
    """It thinks against the limit, and with a schema counts the thoughts as prompt."""
    if request.get("max_tokens", 1e9) < THOUGHTS:
        return completion("", "length", reasoning="Hm")
    return completion(REPLY, prompt_tokens=638 + THOUGHTS, fingerprint="fp_ollama", reasoning="Hm")


def gpt_5(request):
    if "max_tokens" in request:
        return refused("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    if request.get("temperature", 1) != 1:
        return refused("Unsupported value: 'temperature' does not support 0 with this model.")
    return (
        completion("", "length")
        if request.get("max_completion_tokens", 1e9) < THOUGHTS
        else completion(REPLY)
    )


def anthropic(request):
    if any(word in json.dumps(request["response_format"]) for word in ("maxLength", "Items", "imum")):
        return refused("response_format.json_schema.schema: a property is not supported")
    return (
        refused("`temperature` is deprecated for this model.")
        if "temperature" in request
        else completion(REPLY)
    )


def google(request):
    if "seed" in request:
        return Response([{"error": {"message": 'Invalid JSON payload received. Unknown name "seed".'}}], 400)
    usage = {"prompt_tokens": 600, "completion_tokens": 40, "total_tokens": 640 + THOUGHTS}
    return Response(completion(f"<thought>Hm</thought>{REPLY}").body | {"usage": usage})


def lm_studio(request):
    return completion("", reasoning_content=REPLY)


def vllm(request):
    """Without a parser for its thoughts, they come in front of the reply."""
    return completion('The form is {"answer": null}.</think>\n' + REPLY)


def in_parts(request):
    parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": REPLY}]
    return Response({"choices": [{"message": {"content": parts}}], "usage": {"prompt_tokens": None}})


@pytest.mark.parametrize("behaviour", [ollama, gpt_5, anthropic, google, lm_studio, vllm, in_parts])
def test_an_address_and_a_name_suffice_at_the_first_request(behaviour):
    with serving(behaviour) as server:
        assert answer(server) == ("Harrowgate", 0.9)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("behaviour", "kept"),
    [
        (gpt_5, {"seed", "max_completion_tokens"}),
        (anthropic, {"seed", "max_tokens"}),
        (google, {"temperature", "max_tokens"}),
    ],
)
def test_a_setting_that_a_model_refuses_is_left_out_from_then_on(behaviour, kept):
    with serving(behaviour) as server:
        answer(server, temperature=0, seed=1, max_tokens=4000)
        server.requests.clear()
        answer(server, temperature=0, seed=1, max_tokens=4000)
    assert [set(request) for request in server.requests] == [{"model", "messages", "response_format", *kept}]


def test_a_model_without_schemas_or_a_system_role_is_asked_without_them():
    def plain(request):
        if "response_format" in request:
            return refused("'response_format' of type 'json_schema' is not supported with this model.")
        return refused("System role not supported") if len(request["messages"]) > 1 else completion(REPLY)

    with serving(plain) as server:
        assert answer(server) == ("Harrowgate", 0.9)
    (message,) = server.requests[-1]["messages"]
    assert "JSON only" in message["content"] and TEXT in message["content"]


def test_nothing_is_learnt_from_a_request_that_failed_anyway():
    with serving(refused("Bad input: temperature"), refused("Bad input"), completion(REPLY)) as server:
        with pytest.raises(ModelError, match="Bad input"):
            answer(server, temperature=0)
        answer(server, temperature=0)
    assert server.requests[-1]["temperature"] == 0


def test_thoughts_that_google_counts_only_in_the_total_are_reported():
    with serving(google) as server, metered() as used:
        answer(server)
    assert (used["prompt"], used["completion"]) == (600, 40 + THOUGHTS)


def test_an_address_copied_from_azure_works(monkeypatch):
    monkeypatch.setenv("RETICENT_CHAT_KEY", "made-up")
    path = "/openai/deployments/mine/chat/completions?api-version=2025-01-01-preview"
    with serving(gpt_5) as server:
        answer(server, url=server.url.removesuffix("/v1") + path)
    assert (server.paths, server.headers[0]["api-key"]) == ([path], "made-up")


@pytest.mark.parametrize(
    ("response", "kind", "remedy"),
    [
        (refused("The response was filtered.", code="content_filter"), ModelError, "Its content filter"),
        (refused("API key not valid. Please pass a valid API key."), ModelError, "RETICENT_CHAT_KEY"),
        (refused("This model's maximum context length is 4096 tokens."), PromptTooLong, "larger context"),
        (refused("prompt is too long: 210000 tokens > 200000 maximum"), PromptTooLong, "larger context"),
        (refused("The request exceeds the available context size."), PromptTooLong, "larger context"),
        (refused("Gateway time-out", 504), ModelError, "server's log"),
    ],
)
def test_each_refusal_gets_its_own_remedy(response, kind, remedy):
    with serving(response) as server, pytest.raises(ModelError, match=remedy) as raised:
        answer(server)
    assert (raised.type, len(server.requests)) == (kind, 1)


@pytest.mark.parametrize(
    ("fingerprint", "context", "read", "words", "cut"),
    [
        pytest.param("fp_ollama", 5000, 5000, 1500, True, id="to Ollama's context"),
        pytest.param("fp_ollama", 4096, 2050, 1500, True, id="to half of it"),
        pytest.param("fp_ollama", None, 4096, 1500, True, id="to its default"),
        pytest.param(None, None, 2050, 3000, True, id="to fewer tokens than words"),
        pytest.param("fp_ollama", 8192, 4096, 500, False, id="a round count in a larger context"),
        pytest.param("fp_ollama", 4096, 2048, 300, False, id="half the context by chance"),
        pytest.param(None, None, 4096, 1500, False, id="a round count on another server"),
        pytest.param(None, None, 0, 1500, False, id="no count"),
    ],
)
def test_a_prompt_that_was_cut_silently_is_an_error_and_no_other_is(fingerprint, context, read, words, cut):
    with serving(completion(REPLY, prompt_tokens=read, fingerprint=fingerprint)) as server:
        if context:
            loaded = [
                {"name": "other", "context_length": 9},
                {"name": "mock:latest", "context_length": context},
            ]
            server.pages["/api/ps"] = Response({"models": loaded})
        text = TEXT + " Gefchichtfchreiber" * words
        if cut:
            with pytest.raises(PromptTooLong, match=f"read only {read:,} tokens.*OLLAMA_CONTEXT_LENGTH"):
                answer(server, text)
        else:
            assert answer(server, text) == ("Harrowgate", 0.9)
    assert len(server.requests) == 1
