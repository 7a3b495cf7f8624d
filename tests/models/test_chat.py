import logging
import socket
import threading
import traceback

import pytest

from reticent.core.errors import ModelError, UsageError
from reticent.core.folders import cache_folder
from reticent.core.settings import Settings
from reticent.models.language_model import load_language_model, tokens_used
from reticent.models.rewording import reword
from tests.chat_server import Response, completion, serving

KEY = "sk-made-up-for-this-test"


def complete(settings, prompt="Hello", **options):
    model = load_language_model(settings)
    return model.complete([{"role": "user", "content": prompt}], **options).text


def test_every_request_fixes_temperature_seed_and_length():
    with serving(completion("Hi")) as server:
        assert complete(server.settings(seed=3), schema={"type": "object"}) == "Hi"
    (request,) = server.requests
    assert (request["temperature"], request["seed"], request["max_tokens"]) == (0, 3, 512)
    assert request["response_format"]["json_schema"]["schema"] == {"type": "object"}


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
        (completion("The answ", "length"), "cut off at 512 tokens"),
        (completion("Hi", "content_filter"), "empty or filtered"),
        (completion(None), "empty or filtered"),
        (completion("Hi", prompt_tokens=4096), "do not fit"),
        (Response({"error": {"message": "exceeds the context size"}}, 400), "context size.*reading.passages"),
        (Response({"error": "no such model"}, 404), "chat.model"),
        (Response("<html>Welcome</html>"), "did not send a chat completion"),
        (Response({"choices": []}), "did not send a chat completion"),
    ],
)
def test_a_failed_call_is_an_error_and_is_not_repeated(response, message):
    with serving(response) as server, pytest.raises(ModelError, match=message):
        complete(server.settings())
    assert len(server.requests) == 1


def test_a_prompt_too_long_is_never_sent():
    with (
        serving(completion("Hi")) as server,
        pytest.raises(ModelError, match="do not fit a context of 4,096"),
    ):
        complete(server.settings(), "word " * 5000)
    assert not server.requests


def test_a_prompt_that_the_server_cut_without_a_word_is_an_error():
    with (
        serving(completion("Hi", prompt_tokens=2048)) as server,
        pytest.raises(ModelError, match="only 2,048"),
    ):
        complete(server.settings(context_tokens=32000), "word " * 5000)


def test_a_silent_server_times_out():
    over = threading.Event()

    def late(request):
        over.wait(10)
        return completion("Hi")

    with serving(late) as server:
        with pytest.raises(ModelError, match=r"chat\.timeout"):
            complete(server.settings(timeout=0.1, retries=0))
        over.set()


def test_a_stopped_server_is_named():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{held.getsockname()[1]}/v1"
        with pytest.raises(ModelError, match=f"{url} cannot be reached"):
            complete(Settings().changed({"chat": {"url": url, "model": "any", "retries": 0}}))


def test_the_key_goes_to_the_server_and_nowhere_else(monkeypatch, caplog):
    monkeypatch.setenv("RETICENT_CHAT_KEY", KEY)
    caplog.set_level(logging.DEBUG)
    with serving(completion("Hi"), Response({"error": f"{KEY} is wrong"}, 401)) as server:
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
        {"url": "127.0.0.1:8080"},
        {"key_variable": KEY},
        {"api_key": KEY},
    ],
)
def test_a_key_in_the_settings_is_refused_and_not_repeated(chat):
    with pytest.raises(UsageError) as raised:
        Settings().changed({"chat": chat})
    assert KEY not in str(raised.value)


def test_replies_are_cached_by_prompt_and_seed_and_counted():
    before = tokens_used()
    with serving(completion("one"), completion("two")) as server:
        replies = [complete(server.settings(cache=True, seed=seed), "cached") for seed in (0, 0, 1)]
    assert replies == ["one", "one", "two"]
    used = {name: count - before[name] for name, count in tokens_used().items()}
    assert used == {"calls": 2, "cached_calls": 1, "prompt": 200, "completion": 14}


def test_a_malformed_reply_is_not_cached():
    with serving(completion("many"), completion("12")) as server:
        with pytest.raises(ValueError, match="many"):
            complete(server.settings(cache=True), "count", check=int)
        assert complete(server.settings(cache=True), "count", check=int) == "12"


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


def ask(server, **chat):
    return load_language_model(server.settings(**chat)).complete(
        [{"role": "user", "content": "Who? " * 900}], {}
    )


def test_a_parameter_that_a_model_rejects_is_left_out_from_then_on():
    def reasoning(request):
        rejected = next((name for name in ("max_tokens", "temperature") if name in request), None)
        return (
            Response({"error": f"Unsupported parameter: '{rejected}'"}, 400)
            if rejected
            else completion("Ann", prompt_tokens=900)
        )

    with serving(reasoning) as server:
        assert ask(server, omit=["seed"]).text == ask(server, omit=["seed"]).text == "Ann"
    assert len(server.requests) == 4 and set(server.requests[-1]) == {
        "model",
        "messages",
        "max_completion_tokens",
    }


def test_a_prompt_cut_to_half_the_context_is_told_from_one_of_that_length():
    with (
        serving(completion("Ann", prompt_tokens=2050)) as server,
        pytest.raises(ModelError, match="read only"),
    ):
        ask(server)
    with serving(completion("Ann", prompt_tokens=2050), completion("Ann", prompt_tokens=2180)) as server:
        assert ask(server).text == "Ann"
