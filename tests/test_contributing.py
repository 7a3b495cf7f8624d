import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
USE = """
import json, reticent
settings = reticent.Settings().changed({"reading.reader": "first_line", "expansion.plurals": True})
files = [f"reticent/corpora/demo/{name}.jsonl" for name in ("ocr", "clean", "questions")]
run = reticent.evaluate(*files, "run", settings=settings, arms=["reversed"], sample=2, min_confidence=0)
with reticent.Archive("archive", settings, create=True) as archive:
    archive.ingest("a.wire")
    print(json.dumps([archive.ask("Which ferry was lost?", min_confidence=0).answer, run.cases[0]["scores"]]))
"""


def test_the_guides_reader_expansion_arm_and_format_work_as_written(tmp_path):
    guide = (ROOT / "CONTRIBUTING.md").read_text("utf-8")
    package = shutil.copytree(
        ROOT / "reticent", tmp_path / "reticent", ignore=shutil.ignore_patterns("*.pyc")
    )
    for path, source in re.findall(r"```python\n# (\S+)\n(.*?)```", guide, re.DOTALL):
        (package / path).write_text(source)
    for path, after, line in (
        ("settings/pipeline.py", 'Literal["quoting", ', '"first_line", '),
        ("settings/pipeline.py", "class Expansion(Section):\n", "    plurals: bool = False\n"),
        ("eval/arms/table.py", "ARMS = _Arms(\n", re.search(r"reversed=Arm.*\n", guide)[0]),
        ("ingest/formats/registry.py", "MODULES = (\n", '"telegram",\n'),
    ):
        (package / path).write_text((package / path).read_text().replace(after, after + line))
    (tmp_path / "a.wire").write_text("ZCZC\nThe ferries Alma and Rose are lost\nAll saved")
    answer, scores = json.loads(subprocess.check_output([sys.executable, "-c", USE], cwd=tmp_path))
    assert answer == "The ferries Alma and Rose are lost"
    assert scores["reversed"]["shown"] == scores["ocr"]["shown"][::-1] != scores["ocr"]["shown"]
