"""Records a language model's replies, and plays them back to the real client from a local server.

A reply is stored as offsets into its prompt, with only the model's own words between them. So a recording
holds no text of the archive, whose licence may forbid that, and still gives back each reply exactly.
"""

import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from reticent.models.messages import Message
from reticent.runtime.files import json_lines, write_atomically
from reticent.runtime.hashing import key
from reticent.settings import Settings

Pieces = list[str | list[int]]
_SHORTEST = 4
"""A match with the prompt that has fewer characters is taken for a coincidence, and stored as text."""


def prompt_key(messages: Sequence[Message]) -> str:
    return key(*(message["content"] for message in messages))[:16]


def question_of(messages: Sequence[Message]) -> str:
    return messages[-1]["content"].rpartition("Question: ")[2]


class Recording:
    """The replies in a file of JSON Lines, by the hash of their prompt. A new file is empty.

    A row may give a `question` in place of the hash, and then serves whatever passages come with it. That
    spares the demo from the slight differences between processors in the order of hits.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        rows = map(json.loads, path.read_bytes().splitlines() if path.exists() else ())
        self._replies: dict[str, Pieces] = {
            row.get("prompt") or row["question"]: row["reply"] for row in rows
        }
        self.missing: dict[str, Sequence[Message]] = {}
        """The prompts that it was asked and has no reply to."""

    def reply(self, messages: Sequence[Message]) -> str | None:
        """Return the recorded reply to a prompt. If there is none, note the prompt in `missing`."""
        name = prompt_key(messages)
        if (pieces := self._replies.get(name, self._replies.get(question_of(messages)))) is None:
            self.missing[name] = messages
            return None
        prompt = messages[-1]["content"]
        return "".join(piece if isinstance(piece, str) else prompt[slice(*piece)] for piece in pieces)

    def add(self, messages: Sequence[Message], reply: str) -> None:
        self._replies[prompt_key(messages)] = _pieces(reply, messages[-1]["content"])

    def save(self) -> None:
        rows = ({"prompt": name, "reply": pieces} for name, pieces in sorted(self._replies.items()))
        write_atomically(self._path, json_lines(rows))


def _pieces(reply: str, prompt: str) -> Pieces:
    """Cut a reply into the offsets of what it copies from the prompt, and the text between."""
    pieces: Pieces = []
    at = 0
    while at < len(reply):
        end = at
        while end < len(reply) and reply[at : end + 1] in prompt:
            end += 1
        if end - at >= _SHORTEST:
            start = prompt.index(reply[at:end])
            pieces.append([start, start + end - at])
        elif pieces and isinstance(pieces[-1], str):
            pieces[-1] += reply[at : (end := at + 1)]
        else:
            pieces.append(reply[at : (end := at + 1)])
        at = end
    return pieces


@contextmanager
def playing(recording: Recording, settings: Settings) -> Iterator[Settings]:
    """Serve the recording on this machine, and give those settings with it as their chat model.

    A prompt that was never recorded is an error, as no reply is made up.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            reply = recording.reply(request["messages"])
            choice = {"message": {"role": "assistant", "content": reply}, "finish_reason": "stop"}
            failure = {"error": {"message": "The recording has no reply to this."}}
            body = json.dumps({"choices": [choice]} if reply is not None else failure).encode()
            self.send_response(404 if reply is None else 200)
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        chat = {"url": f"http://127.0.0.1:{server.server_port}/v1", "model": "recording", "cache": False}
        try:
            yield settings.changed({"reading.reader": "chat", "chat": chat})
        finally:
            server.shutdown()
