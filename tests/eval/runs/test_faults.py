import json
import random

from reticent.eval.runs.evaluation import evaluate
from tests import faults


def journal(folder):
    return (folder / "journal.jsonl").read_bytes()


def test_kills_and_a_full_disk_lose_no_finished_work(files, run, results, tmp_path, tmp_path_factory):
    # The disk must fill during the questions, so the corpus has to be indexed, even if the cache was emptied.
    evaluate(*files, tmp_path_factory.mktemp("warming"), sample=1)
    command = files.command(tmp_path)
    stopped = faults.run_on_full_disk(*command, room=len(journal(run.folder)) // 3)
    assert stopped.returncode == 1 and "Traceback" not in stopped.stderr
    kept = journal(tmp_path).rpartition(b"\n")[0]
    assert kept
    # Once while asking, and once among the last files.
    for at in random.Random(0).randrange(6, 10), len(run.cases):
        assert faults.run_killed(*command, at=at)
    finished = faults.run(*command, "--json")
    assert (finished.returncode, json.loads(finished.stdout)["finding"]) == (0, run.finding)
    assert results(tmp_path) == results(run.folder)
    assert journal(tmp_path).startswith(kept) and len(journal(tmp_path).splitlines()) == len(run.cases)


def test_a_cluster_that_loses_a_worker_gives_the_same_results(files, results, tmp_path):
    alone = evaluate(*files, tmp_path / "alone", sample=4)
    with faults.cluster(tmp_path / "cluster") as cluster, cluster.kill_a_worker_midway():
        finished = faults.run(*files.command(tmp_path / "run", "--sample", 4, "--scheduler", cluster.address))
    assert finished.returncode == 0, finished.stderr
    assert results(tmp_path / "run") == results(alone.folder)
