"""On Linux without a GPU, downloads PyTorch's CPU build into a folder. Elsewhere it leaves the folder empty.

python scripts/cpu_torch.py wheels
pip install --constraint constraints.txt --find-links wheels .

The build that pip takes by default on Linux brings 2.2 GB of CUDA libraries. Given this folder, pip prefers
the CPU build of the same version. The script needs nothing but Python and pip.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

CONSTRAINTS = Path(__file__).parents[1] / "constraints.txt"


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if sys.platform != "linux" or shutil.which("nvidia-smi"):
        return
    (torch,) = re.findall(r"(?m)^torch==.+", CONSTRAINTS.read_text())
    # Some mirrors serve the CPU build. Otherwise it comes from PyTorch's own index.
    if not (download(f"{torch}+cpu", folder) or any(download(url, folder) for url in wheel_addresses(torch))):
        sys.exit(f"The CPU build of {torch} was not found. Put its wheel in {folder}, and run this again.")


def download(requirement: str, folder: Path) -> bool:
    """Download one wheel, and say whether that worked."""
    command = [sys.executable, "-m", "pip", "download", "--no-deps", "--find-links", folder, "--dest", folder]
    return subprocess.run([*command, requirement], stderr=subprocess.DEVNULL, check=False).returncode == 0


def wheel_addresses(requirement: str) -> list[str]:
    """Ask uv, which knows PyTorch's index, where the CPU wheels for this machine are."""
    with tempfile.TemporaryDirectory() as tools:
        install = ["pip", "install", "--quiet", "--target", tools, "--constraint", CONSTRAINTS, "uv"]
        subprocess.run([sys.executable, "-m", *install], check=True)
        resolve = ["pip", "compile", "-", "--no-deps", "--format", "pylock.toml", "--python", sys.executable]
        done = subprocess.run(
            [Path(tools, "bin", "uv"), *resolve],
            env=os.environ | {"UV_TORCH_BACKEND": "cpu"},
            input=requirement,
            stdout=subprocess.PIPE,
            text=True,
            check=False,
        )
    packages = tomllib.loads(done.stdout).get("packages", [])
    return [wheel["url"] for package in packages for wheel in package.get("wheels", [])]


if __name__ == "__main__":
    main(Path(sys.argv[1]))
