import json
import shutil
import zipfile

from reticent import Archive
from reticent.corpora.demo import FOLDER
from tests.faults import run


def records(lines):
    return [json.loads(line) for line in lines.splitlines()]


def test_a_mixed_delivery_is_accounted_for_and_comes_back_through_export(tmp_path):
    delivery, archive = tmp_path / "delivery", tmp_path / "archive"
    delivery.mkdir()
    shutil.copy(FOLDER / "pages/courier-wreck.hocr", delivery)
    (delivery / "README.txt").write_text("What this delivery holds.")
    (delivery / "rows.csv").write_text("id;prose;date\nfair;The fair was put off.;03/04/1887\n")
    (delivery / "lines.jsonl").write_text('{"id": "mill", "prose": "The mill burned."}\n{"id": \n')
    with zipfile.ZipFile(delivery / "letters.zip", "w") as package:
        package.writestr("first.txt", "Dear Sir, the ferry has sunk.")
    command = "ingest", archive, delivery, "--text-column", "prose", "--date-order", "dmy", "--json"
    done = run(*command)
    report = json.loads(done.stdout)
    assert (done.returncode, report["added"]) == (1, 4)
    ((failure,), (skipped,)) = report["failed"], report["skipped"]
    assert "lines.jsonl, line 2" in failure["reason"] and skipped["path"].endswith("README.txt")
    assert json.loads(run(*command).stdout)["unchanged"] == 4
    with Archive(archive) as opened:
        assert opened.document("fair").date == "1887-04-03"
        assert opened.document("courier-wreck").words

    exported = run("export", archive).stdout
    (tmp_path / "exported.jsonl").write_text(exported, encoding="utf-8")
    assert run("ingest", tmp_path / "again", tmp_path / "exported.jsonl").returncode == 0
    assert records(run("export", tmp_path / "again").stdout) == records(exported)
