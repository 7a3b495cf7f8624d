import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack
from urllib.parse import parse_qs, urlencode

import pytest
from fastapi.testclient import TestClient
from lxml import html
from playwright.sync_api import expect, sync_playwright

from reticent import Archive, Settings
from reticent.corpora import demo
from reticent.server.app import create_app

TOKEN = "a token for the tests only"


def texts(page, path):
    return [" ".join(element.text_content().split()) for element in page.xpath(path)]


class Browser(TestClient):
    """A client that reads pages and fills in the staff's forms."""

    def page(self, path, status=200, **query):
        reply = self.get(path, params=query or None)
        assert reply.status_code == status, reply.text
        return html.fromstring(reply.text)

    def follow(self, page, text):
        """The page behind the first link with that text."""
        return self.page(page.xpath("//a[normalize-space() = $text]/@href", text=text)[0])

    def fill_in(self, form, **typed):
        """Send a form as it stands, but for what is typed. A list of values replaces all of that name."""
        fields = [(name, value) for name, value in form.form_values() if name not in typed]
        return self.get(form.action, params=parse_qs(urlencode(fields)) | typed)

    def sign_in(self):
        reply = self.post("/staff", data={"token": TOKEN})
        self.form_key = html.fromstring(reply.text).xpath("//input[@name='form_key']/@value")[0]
        return self

    def submit(self, path, **fields):
        return self.post(path, data=fields | {"form_key": self.form_key})


@pytest.fixture(scope="session")
def scanned_archive(tmp_path_factory):
    """The folder of the demo archive, with its page images."""
    with demo.build_archive(tmp_path_factory.mktemp("scanned") / "archive") as archive:
        return archive.path


@pytest.fixture
def open_room(scanned_archive, tmp_path, monkeypatch):
    """Serves a copy of the demo archive. Unless told otherwise, it gives every grounded candidate."""
    folder = shutil.copytree(scanned_archive, tmp_path / "archive")
    with ExitStack() as stack:

        def opened(changes=None, *, token=TOKEN, hosts=None):
            monkeypatch.setenv("RETICENT_STAFF_TOKEN", token)
            settings = Settings().changed({"reading.min_confidence": 0} | (changes or {}))
            archive = stack.enter_context(Archive(folder, settings))
            app = create_app(archive, hosts=hosts)
            # Loading the models is tested once. Here they load with the first question.
            app.state.room.ready = True
            browser = stack.enter_context(Browser(app, raise_server_exceptions=False))
            browser.archive, browser.room = archive, app.state.room
            return browser

        yield opened


@pytest.fixture
def room(open_room):
    return open_room()


@pytest.fixture
def empty_room(tmp_path):
    """Serves an archive without documents or vectors, so that it needs no model."""
    with Archive(tmp_path / "empty", Settings().changed({"retrieval.dense": False}), create=True) as archive:
        app = create_app(archive)
        app.state.room.ready = True
        with Browser(app) as browser:
            browser.archive, browser.room = archive, app.state.room
            yield browser


@pytest.fixture
def staff(room):
    return room.sign_in()


@pytest.fixture(scope="module")
def folder(scanned_archive, tmp_path_factory):
    return shutil.copytree(scanned_archive, tmp_path_factory.mktemp("served") / "archive")


@pytest.fixture(scope="module")
def address(folder):
    config = folder.with_name("settings.toml")
    # Far below a plain question's confidence, and far above that of one about nothing in the archive.
    config.write_text(
        'reading.min_confidence = 0.25\nserver.examples = ["Who designed the lighthouse?"]\n'
        'server.api_origins = ["*"]'
    )
    command = [sys.executable, "-m", "reticent", "serve", folder, "--port", "0", "--config", config]
    environment = os.environ | {"RETICENT_STAFF_TOKEN": TOKEN}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            announced = next(line for line in server.stderr if line.startswith("Serving"))
            threading.Thread(target=sys.stderr.writelines, args=[server.stderr], daemon=True).start()
            yield re.search(r"http://127\.0\.0\.1:\d+", announced)[0]
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def chromium(chromium_path):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path)


@pytest.fixture
def page(chromium, address):
    """A page that fails its test on a script error, or on anything that its content policy blocks."""
    permissions = ["clipboard-read", "clipboard-write"]
    with chromium.new_context(base_url=address, locale="en-GB", permissions=permissions) as context:
        # The first question waits for the models.
        context.set_default_timeout(180_000)
        expect.set_options(timeout=60_000)
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        yield page
        assert faults == []
