import json
from typing import NamedTuple

import pytest

from reticent.corpora.demo import FOLDER
from reticent.eval.runs.evaluation import evaluate


class Files(NamedTuple):
    ocr: object
    clean: object
    questions: object

    def command(self, out, *more):
        return (
            "evaluate",
            "--ocr",
            self.ocr,
            "--clean",
            self.clean,
            "--questions",
            self.questions,
            "--out",
            out,
            *more,
        )


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    """Every third document of the demo, with its questions."""
    folder = tmp_path_factory.mktemp("twins")
    lines = {name: (FOLDER / f"{name}.jsonl").read_text("utf-8").splitlines() for name in Files._fields}
    kept = {json.loads(line)["id"] for line in lines["ocr"][::3]}
    for name, rows in lines.items():
        chosen = [row for row in rows if json.loads(row)["group" if name == "questions" else "id"] in kept]
        (folder / f"{name}.jsonl").write_text("\n".join(chosen), "utf-8")
    return Files(*(folder / f"{name}.jsonl" for name in Files._fields))


@pytest.fixture(scope="session")
def run(files, tmp_path_factory):
    """All arms, undisturbed."""
    return evaluate(*files, tmp_path_factory.mktemp("run"))


@pytest.fixture(scope="session")
def results():
    """The bytes of what must repeat exactly: all but the times."""

    def read(folder):
        paths = [path for path in sorted(folder.rglob("[!.]*.*")) if path.stem not in ("manifest", "journal")]
        return {str(path.relative_to(folder)): path.read_bytes() for path in paths}

    return read
