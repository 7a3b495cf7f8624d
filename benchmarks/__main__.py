"""Remakes every figure of docs/results.md.

python -m benchmarks DATA OUT [--only PART ...]

Each part runs alone, and what it prints goes into OUT/PART.md. A part that has its file is not run again, so
the command resumes after a kill. The parts that measure time come last, and need an idle machine.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
RELEASE = "83efc1d"
_PIECES = "--ocr {data}/newspapers/ocr.jsonl --clean {data}/newspapers/clean.jsonl"
_SCANNED = " ".join(f"scanned/{language}" for language in ("en", "de", "fr", "es", "ru"))
PARTS = {
    "answers": "benchmarks.answers {data} pages newspapers/natural newspapers/wrong-name "
    "newspapers/neighbours",
    "squad": "benchmarks.answers {data} squad --most 400",
    "languages": f"benchmarks.answers {{data}} {_SCANNED} --most 60",
    "recorded": "benchmarks.recorded {data} {out}/recorded",
    "gathering": "benchmarks.gathering {data} {out}/gathering",
    "finding": "benchmarks.finding {data}",
    "expansions": "benchmarks.expansions {data}",
    "scans": "benchmarks.scans {data}",
    "correcting": f"reticent evaluate {_PIECES} --questions {{data}}/newspapers/natural.jsonl --split test "
    "--arms clean --corrected {data}/newspapers/post-corrected.jsonl --overwrite --out {out}/correcting",
    "stories": "scripts.measure_stories {data}/pages/deliveries --questions {data}/pages/questions.jsonl",
    "judge": "benchmarks.judge",
    "quality": "scripts.fit_quality {data}/newspapers/ocr.jsonl {data}/newspapers/clean.jsonl",
    "removal": "benchmarks.removal {data}",
    "rereading": "benchmarks.rereading {data}",
    "own-time": "benchmarks.own_time {data}",
    "parsing": "benchmarks.parsing --rounds 5 --issues 10 100 -- "
    + " ".join(f"{{data}}/pages/deliveries/{paper}" for paper in ("le-matin", "bl", "nordstern")),
    "load": "reticent ingest {out}/pieces {data}/newspapers/ocr.jsonl && "
    "benchmarks.load {out}/pieces {data}/newspapers/natural.jsonl --readers 50 --clients 10 --seconds 45",
    "speed": "benchmarks.speed {data}/newspapers {out}/release --every 7 --only ingest",
    "scale": "benchmarks.scale {data}/newspapers {out}/scale",
}
"""The module and the arguments of each part. `&&` joins two steps."""


def run(part: str, data: Path, out: Path) -> bool:
    """Run one part, and say whether it succeeded. Only then does it get its file."""
    if part == "speed" and not (out / "release").exists():
        subprocess.run(["git", "clone", "--quiet", ROOT, out / "release"], check=True)
        subprocess.run(["git", "-C", out / "release", "checkout", "--quiet", RELEASE], check=True)
    printed, began = "", time.monotonic()
    for step in PARTS[part].split("&&"):
        command = [sys.executable, "-m", *(word.format(data=data, out=out) for word in step.split())]
        done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=False)
        printed += done.stdout
        if done.returncode:
            break
    print(f"## {part}: exit status {done.returncode} after {time.monotonic() - began:.0f} s")
    print(printed, flush=True)
    if done.returncode == 0:
        (out / f"{part}.md").write_text(printed, encoding="utf-8")
    return done.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), metavar="PART")
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    waiting = [part for part in given.only if not (given.out / f"{part}.md").exists()]
    if failed := [part for part in waiting if not run(part, given.data.resolve(), given.out.resolve())]:
        sys.exit(f"These parts failed: {', '.join(failed)}. The same command tries them again.")


if __name__ == "__main__":
    main()
