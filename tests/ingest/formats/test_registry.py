import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import reticent
from tests.ingest.samples import issue, write, zipped

NEW_FORMAT = '''\
"""Telegrams: each line of the file is a line of the page."""

from reticent.ingest.pages.page_text import LINE, PageText
from reticent.ingest.formats.registry import FileFormat


def _pages(file):
    page = PageText()
    for line in file.text().splitlines()[1:]:
        page.add(line)
        page.gap(LINE)
    return [page]


FORMAT = FileFormat(signature=rb"ZCZC\\n", suffixes=(".wire", ".rtf"), pages=_pages)
'''
READ = """\
import json
from reticent.settings.ingest import Ingest
from reticent.ingest.delivery import read_documents

print(json.dumps({document.id: document.text for document in read_documents("delivery", Ingest())}))
"""
TELEGRAM = "ZCZC\nFerry lost\nAll saved"


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    """What a copy of the package reads, once it has one more file and one more line."""
    folder = tmp_path_factory.mktemp("extended")
    source, unneeded = Path(reticent.__file__).parent, shutil.ignore_patterns("__pycache__", "demo")
    ingest = shutil.copytree(source, folder / "reticent", ignore=unneeded) / "ingest"
    (ingest / "formats/telegram.py").write_text(NEW_FORMAT)
    registry = ingest / "formats/registry.py"
    registry.write_text(registry.read_text().replace('    "abbyy",\n', '    "abbyy",\n    "telegram",\n'))

    files = {"a.wire": TELEGRAM, "b.txt": TELEGRAM, "c.zip": zipped({"d.wire": TELEGRAM}), "e.rtf": TELEGRAM}
    write(folder / "delivery", files)
    write(folder / "delivery/issue", issue() | {"alto/2.xml": "ZCZC\nStorm at sea"})
    return json.loads(subprocess.check_output([sys.executable, "-c", READ], cwd=folder))


def test_a_new_format_takes_one_file_and_one_line(texts):
    assert texts["a"] == "Ferry lost\nAll saved"


def test_it_is_recognised_by_content_and_in_a_package(texts):
    assert texts["b"] == texts["c/d"] == texts["a"]


def test_it_may_take_a_suffix_that_was_refused(texts):
    assert texts["e"] == texts["a"]


def test_a_manifest_can_name_it_as_a_page(texts):
    (id,) = (id for id, text in texts.items() if text == "Storm at sea")
    assert id.endswith(":p2")
