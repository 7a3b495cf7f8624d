import json

import pytest

from reticent.corpora import demo


@pytest.fixture(scope="session")
def grid_file(tmp_path_factory):
    """Writes a grid on the demo corpus."""

    def write(text=""):
        path = tmp_path_factory.mktemp("grid") / "grid.toml"
        files = {"ocr": demo.OCR, "clean": demo.CLEAN, "questions": demo.QUESTIONS}
        head = "".join(f"{name} = {json.dumps(str(file))}\n" for name, file in files.items())
        path.write_text(head + text, encoding="utf-8")
        return path

    return write
