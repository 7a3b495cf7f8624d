import logging
import socket
import threading
import traceback

import pytest

from reticent.models.language_model import load_language_model, reusing_replies
from reticent.models.messages import PromptTooLong
from reticent.models.rewording import reword
from reticent.models.usage import metered
from reticent.runtime.errors import ModelError, UsageError
from reticent.runtime.folders import cache_folder
from reticent.settings import Settings
from tests.chat_server import Response, completion, serving

KEY = "sk-made-up-for-this-test"


def complete(settings, prompt="Hello", **options):
    model = load_language_model(settings)
    return model.complete([{"role": "user", "content": prompt}], **options).text


def test_a_request_holds_only_what_the_operator_set():
    chosen = {"temperature": 0, "seed": 3, "max_tokens": 99, "reasoning_effort": "none"}
    with serving(completion("Hi")) as server:
        assert complete(server.settings()) == "Hi"
        complete(server.settings(**chosen, omit=["seed", "strict"]), schema={"type": "object"})
    plain, full = server.requests
    assert plain == {"model": "mock", "messages": [{"role": "user", "content": "Hello"}]}
    described = {"type": "json_schema", "json_schema": {"name": "reply", "schema": {"type": "object"}}}
    del chosen["seed"]
    assert full == plain | chosen | {"response_format": described}


@pytest.mark.parametrize("path", ["", "/", "/v1/", "/v1/chat/completions"])
def test_the_usual_ways_to_write_an_address_all_work(path):
    with serving(completion("Hi")) as server:
        complete(server.settings(url=server.url.removesuffix("/v1") + path))
    assert server.paths == ["/v1/chat/completions"]


def test_no_server_is_assumed():
    with serving(completion("Hi")) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_BASE_URL", server.url)
        with pytest.raises(UsageError, match="No server is assumed"):
            load_language_model(Settings().changed({"chat.model": "any", "reading.reader": "chat"}))
    assert not server.requests


def test_a_redirect_is_not_followed():
    with serving(completion("Hi")) as other:
        moved = Response("", 307, (("location", f"{other.url}/chat/completions"),))
        with serving(moved) as server, pytest.raises(ModelError, match="307"):
            complete(server.settings())
    assert not other.requests


def test_a_busy_or_loading_server_is_tried_again():
    with serving(Response({}, 429), Response({}, 503), completion("Hi")) as server:
        assert complete(server.settings()) == "Hi"
    assert len(server.requests) == 3


def test_retries_end_in_an_error_with_a_remedy():
    with serving(Response({}, 503)) as server, pytest.raises(ModelError, match=r"503.*chat\.retries"):
        complete(server.settings(retries=2))
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (completion("The answ", "length"), "cut off after 7 tokens"),
        (completion("Hi", "content_filter"), "content filter"),
        (completion(None, refusal="I cannot."), "withheld"),
        (completion(None), "empty reply"),
        (completion("", reasoning_content="Let me think {}"), "empty reply"),
        (Response({"error": {"message": "exceeds the context size"}}, 400), "context size.*larger context"),
        (Response({"error": "no such model"}, 404), "model's name"),
        (Response("<html>Welcome</html>"), "did not send a chat completion"),
        (Response({"choices": []}), "did not send a chat completion"),
    ],
)
def test_a_failed_call_is_an_error_and_is_not_repeated(response, message):
    with serving(response) as server, pytest.raises(ModelError, match=message):
        complete(server.settings())
    assert len(server.requests) == 1


def test_a_prompt_that_cannot_fit_the_stated_context_is_never_sent():
    with serving(completion("Hi")) as server, pytest.raises(PromptTooLong, match="context of 4,096"):
        complete(server.settings(context_tokens=4096), "word " * 5000)
    assert not server.requests


def test_a_silent_server_times_out_and_is_not_asked_again():
    over = threading.Event()

    def late(request):
        over.wait(10)
        return completion("Hi")

    with serving(late) as server:
        with pytest.raises(ModelError, match=r"chat\.timeout"):
            complete(server.settings(timeout=0.3))
        over.set()
    assert len(server.requests) <= 1


def test_a_stopped_server_is_named():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{held.getsockname()[1]}/v1"
        with pytest.raises(ModelError, match=f"{url} cannot be reached"):
            complete(Settings().changed({"chat": {"url": url, "model": "any", "retries": 0}}))


def test_the_key_goes_to_the_server_and_nowhere_else(monkeypatch, caplog):
    monkeypatch.setenv("RETICENT_CHAT_KEY", KEY)
    caplog.set_level(logging.DEBUG)
    with serving(completion("Hi"), Response({"error": f"{KEY} is wrong"}, 401)) as server, reusing_replies():
        settings = server.settings(cache=True)
        complete(settings, "first")
        with pytest.raises(ModelError, match="RETICENT_CHAT_KEY") as raised:
            complete(settings, "second")
    assert server.headers[0]["authorization"] == f"Bearer {KEY}"
    assert KEY not in "".join([*traceback.format_exception(raised.value), caplog.text, repr(settings)])
    assert not any(KEY.encode() in path.read_bytes() for path in cache_folder().glob("replies*"))


def test_an_openai_account_is_not_sent_to_another_server(monkeypatch):
    for name in "OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID":
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Gateway-Key: {KEY}\nauthorization: Bearer {KEY}")
    with serving(completion("Hi")) as server:
        complete(server.settings())
    assert KEY not in repr(server.headers)


@pytest.mark.parametrize(
    "chat",
    [
        {"url": f"http://me:{KEY}@127.0.0.1/v1"},
        {"url": f"http://127.0.0.1/v1?key={KEY}"},
        {"url": f"http://127.0.0.1/v1?api-version=1&key={KEY}"},
        {"url": "127.0.0.1:8080"},
        {"key_variable": KEY},
        {"api_key": KEY},
    ],
)
def test_a_key_in_the_settings_is_refused_and_not_repeated(chat):
    with pytest.raises(UsageError) as raised:
        Settings().changed({"chat": chat})
    assert KEY not in str(raised.value)


def test_a_live_question_always_goes_to_the_server():
    with serving(completion("old weights"), completion("new weights")) as server:
        with reusing_replies():
            complete(server.settings(cache=True))
        assert complete(server.settings(cache=True)) == "new weights"


def test_reused_replies_are_cached_by_prompt_and_seed_and_counted():
    with serving(completion("one"), completion("two")) as server, reusing_replies(), metered() as used:
        replies = [complete(server.settings(cache=True, seed=seed), "cached") for seed in (0, 0, 1)]
    assert replies == ["one", "one", "two"]
    assert used == {"calls": 2, "cached_calls": 1, "prompt": 200, "completion": 14}


def test_a_malformed_reply_is_not_cached():
    with serving(completion("many"), completion("12")) as server, reusing_replies():
        with pytest.raises(ValueError, match="many"):
            complete(server.settings(cache=True), "count", check=int)
        assert complete(server.settings(cache=True), "count", check=int) == "12"


def test_the_tokens_of_a_reply_that_was_cut_off_are_counted():
    with serving(completion("Th", "length")) as server, metered() as used, pytest.raises(ModelError):
        complete(server.settings())
    assert (used["calls"], used["prompt"]) == (1, 100)


def test_meters_that_overlap_count_each_call_once():
    with serving(completion("Hi")) as server, metered() as one:
        with metered() as other:
            complete(server.settings())
        complete(server.settings())
    assert one["calls"] + other["calls"] == 2


def test_rewordings_are_distinct_and_take_the_languages_in_turn():
    replies = "<think>Hm.\n</think>Wer baute es?\nNote: ...", "WHO built it", "Wer baute es", "Who made it?"
    with serving(*map(completion, replies)) as server:
        assert reword("Who built it?", 4, ["de", "en"], server.settings()) == [
            "Wer baute es?",
            "Who made it?",
        ]
    prompts = [request["messages"][0]["content"] for request in server.requests]
    assert ["German" in prompt for prompt in prompts] == [True, False, True, False]


def test_the_published_recipe_loads_and_names_no_server():
    settings = Settings.load("historical-newspapers")
    assert (settings.expansion.rewordings, settings.retrieval.fusion, settings.chat.url) == (5, "ranks", None)
