"""Installs the lowest declared version of every dependency into a new environment, and runs the demo there.

python scripts/lowest_versions.py FOLDER [--keep NAME ...]

`--keep` takes a package at its version in constraints.txt. It needs uv.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--keep", nargs="+", default=[])
    given = parser.parse_args()
    folder, uv = given.folder.resolve(), [sys.executable, "-m", "uv"]
    pinned = [
        line
        for line in (ROOT / "constraints.txt").read_text().splitlines()
        if line.partition("==")[0] in given.keep
    ]
    subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, folder / "venv"], check=True)
    install = [
        "pip",
        "install",
        "--python",
        folder / "venv",
        "--resolution",
        "lowest-direct",
        "--editable",
        ROOT,
    ]
    subprocess.run([*uv, *install, *pinned], check=True)
    own = os.environ | {"RETICENT_MODELS": str(folder / "models"), "RETICENT_CACHE": str(folder / "cache")}
    archive = folder / "demo/archive"
    for arguments in ["ask", "--help"], ["demo", "--out", archive.parent], ["find", archive, "lighthouse"]:
        subprocess.run([folder / "venv/bin/reticent", *arguments], env=own, check=True)


if __name__ == "__main__":
    main()
