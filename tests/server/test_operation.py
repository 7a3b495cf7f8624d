"""What an operator relies on: metrics, slow clients, a proxy with TLS, and a machine without a network."""

import os
import shutil
import socket
import ssl
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import httpx
import pytest
import uvicorn
from lxml import html
from prometheus_client.parser import text_string_to_metric_families

from reticent import Archive, Settings, bundle_models
from reticent.records.evidence import MAX_QUESTION
from reticent.server import connections
from reticent.server.app import create_app
from reticent.server.staff import sessions
from tests.server.conftest import TOKEN

ROOT = Path(__file__).parents[2]


def test_metrics_are_off_until_asked_for_and_hold_no_words(open_room):
    assert open_room().get("/metrics").status_code == 404
    room = open_room({"server.metrics": True, "reading.min_confidence": 1})
    room.get("/ask", params={"q": "Who was Quillfeather?"})
    room.get("/Quillfeather")
    text = room.get("/metrics").text
    samples = {
        (one.name, *one.labels.values()): one.value
        for kind in text_string_to_metric_families(text)
        for one in kind.samples
    }
    assert (
        samples["reticent_requests_total", "/ask", "200"]
        == samples["reticent_questions_total", "refused"]
        == 1
    )
    assert samples["reticent_queue", "answering"] == 0
    assert "reticent_refusals_total{reason=" in text and "Quill" not in text


@contextmanager
def served(folder, **settings):
    with (
        Archive(folder, Settings().changed({"server": settings})) as archive,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        app = create_app(archive)
        server = uvicorn.Server(
            uvicorn.Config(app, http=connections.ImpatientProtocol, lifespan="off", log_level="error")
        )
        (thread := threading.Thread(target=server.run, args=[[listener]])).start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join()


def test_a_connection_with_half_its_headers_is_closed(folder, monkeypatch):
    monkeypatch.setattr(connections, "SECONDS_FOR_HEADERS", 0.2)
    with served(folder) as port, socket.create_connection(("127.0.0.1", port), timeout=30) as client:
        client.sendall(b"GET / HTTP/1.1\r\nHost: local")
        assert client.recv(1) == b""


@pytest.mark.skipif(
    not (shutil.which("nginx") and shutil.which("openssl")), reason="nginx or openssl is absent"
)
def test_staff_sign_in_behind_nginx_with_tls_and_a_path(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("RETICENT_STAFF_TOKEN", TOKEN)
    request = "req -x509 -newkey rsa:2048 -nodes -keyout key -out certificate -subj /CN=test"
    subprocess.run(
        ["openssl", *request.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, check=True
    )
    with socket.create_server(("127.0.0.1", 0)) as probe:
        outer = probe.getsockname()[1]
    home = f"https://127.0.0.1:{outer}/newspapers"
    with served(folder, public_url=home, proxies=["127.0.0.1"], metrics=True) as port:
        temporary = "".join(
            f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {temporary}"
            f"server {{listen 127.0.0.1:{outer} ssl;"
            "ssl_certificate certificate; ssl_certificate_key key;\n"
            + (ROOT / "deploy/nginx.conf").read_text().replace(":8000", f":{port}")
            + "}}"
        )
        with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
            try:
                trusted = ssl.create_default_context(cafile=tmp_path / "certificate")
                with httpx.Client(
                    transport=httpx.HTTPTransport(verify=trusted, retries=8), timeout=60
                ) as client:
                    signed = client.post(f"{home}/staff", data={"token": TOKEN})
                    cookie = signed.headers["set-cookie"].lower()
                    assert all(
                        part in cookie
                        for part in ("secure", "httponly", "samesite=strict", "path=/newspapers")
                    )
                    assert signed.headers["location"] == "/newspapers/staff/status"
                    page = html.fromstring(client.get(f"{home}/staff/status").raise_for_status().text)
                    assert all(link.startswith(("/newspapers/", "#")) for _, _, link, _ in page.iterlinks())
                    assert client.get(f"{home}/metrics").status_code == 404
                    longest = "灯" * (MAX_QUESTION - 1) + "？"
                    sent_on = client.get(f"{home}/go", params={"q": longest, "was": longest, "back": "ask"})
                    assert sent_on.status_code == 303
                    assert sent_on.headers["location"] == f"/newspapers/ask?q={quote(longest)}"
                    later = time.time() + 12 * 3600 + 1
                    monkeypatch.setattr(sessions, "time", type("Clock", (), {"time": lambda: later}))
                    assert client.get(f"{home}/staff/status").status_code == 403
            finally:
                nginx.terminate()


def test_a_bundle_answers_without_the_hub_or_a_writable_home(folder, tmp_path):
    bundle_models(tmp_path / "models")
    (tmp_path / "home").touch()  # Nothing can be made beneath a file, even by root.
    kept = {
        name: value for name, value in os.environ.items() if not name.startswith(("HF_", "RETICENT_", "XDG_"))
    }
    offline = kept | {
        "HOME": str(tmp_path / "home"),
        "RETICENT_MODELS": str(tmp_path / "models"),
        "HF_HUB_OFFLINE": "1",
    }
    command = [
        sys.executable,
        "-m",
        "reticent",
        "ask",
        folder,
        "Who designed the lighthouse?",
        "--min-confidence",
        "0",
    ]
    done = subprocess.run(command, env=offline, capture_output=True, text=True)
    assert "Harrowgate" in done.stdout and "RETICENT_CACHE" in done.stderr, done.stderr
