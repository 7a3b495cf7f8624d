"""A scripted OpenAI-compatible server on loopback."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from reticent.settings import Settings


class Response(NamedTuple):
    body: object
    status: int = 200
    headers: tuple = (("retry-after-ms", "1"),)


def completion(content, finish="stop", prompt_tokens=100, fingerprint=None, **message):
    text = content if content is None or isinstance(content, str) else json.dumps(content)
    choice = {"message": {"role": "assistant", "content": text} | message, "finish_reason": finish}
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": 7}
    return Response({"choices": [choice], "usage": usage, "system_fingerprint": fingerprint})


def proposal(answer, quote, gloss=None, passage=1, confidence=0.9):
    quotes = [{"passage": passage, "text": quote}] if quote else []
    return completion({"quotes": quotes, "answer": answer, "confidence": confidence, "gloss": gloss})


class Server(ThreadingHTTPServer):
    """Gives the responses of `script` in turn, the last for ever. One may be a function of the request."""

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.requests, self.headers, self.paths = list(script), [], [], []
        self.pages = {}
        """What a GET finds, by path."""
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def settings(self, **chat):
        chat = {"url": self.url, "model": "mock", "cache": False} | chat
        return Settings().changed({"reading.reader": "chat", "chat": chat})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(*self.server.pages.get(self.path, Response("404 page not found", 404)))

    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        server.requests.append(request)
        server.paths.append(self.path)
        server.headers.append({name.lower(): value for name, value in self.headers.items()})
        response = server.script.pop(0) if len(server.script) > 1 else server.script[0]
        self._send(*(response(request) if callable(response) else response))

    def _send(self, body, status, headers):
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        with suppress(ConnectionError):  # The client may have timed out.
            self.send_response(status)
            for header in (*headers, ("content-type", "application/json"), ("content-length", len(content))):
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def serving(*script):
    with Server(script) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
