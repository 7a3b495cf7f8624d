"""Runs the `console` blocks of a page of the manual, and compares what they print with what they show.

In such a block, a line that begins with `$ ` is a command, and the lines below it are its output. A command
goes on after a backslash, and through a here-document. In the output, `...` stands for anything that is left
out or varies, and white space is free. Warnings count as output, and progress does not.

Tools such as cram start a process for each command, which would load the models every time. Here a command
that begins with `reticent` runs in this process, so it cannot be piped or redirected. Bash runs the others.
"""

import io
import logging
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from unittest.mock import patch

from reticent.cli.main import main

ROOT = Path(__file__).parents[2]
_BLOCK = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)
_STEP = re.compile(
    r"^\$ (?P<command>.*<<'?(?P<end>\w+).*\n(?:.*\n)*?(?P=end)|(?:.*\\\n)*.*)\n(?P<shown>(?:(?!\$ ).*\n)*)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Step:
    """A command of a page, the output that the page shows for it, and where that output stands."""

    command: str
    shown: str
    span: tuple[int, int]


def steps(page: str) -> list[Step]:
    found = []
    for block in _BLOCK.finditer(page):
        assert block[1].startswith("$ "), f"A console block must begin with a command:\n{block[1]}"
        for step in _STEP.finditer(page, *block.span(1)):
            found.append(Step(step["command"], step["shown"], step.span("shown")))
    return found


def matches(shown: str, printed: str) -> bool:
    """Say whether the shown output is the printed one. Dots alone match nothing: they could not fail."""
    pieces = ["".join(piece.split()) for piece in re.split(r"\.{3}(?!\.)", shown)]
    if len(pieces) > 1 and not any(pieces):
        return False
    return bool(re.fullmatch(".*?".join(map(re.escape, pieces)), "".join(printed.split())))


def updated(shown: str, printed: str) -> str:
    """Return the printed output, with dots wherever the shown output had them and they still fit."""
    if matches(shown, printed):
        return shown
    old, new = (re.findall(r"\s*\S+", text) for text in (shown, printed))
    comparison = SequenceMatcher(None, [*map(str.strip, old)], [*map(str.strip, new)], autojunk=False)
    result = ""
    for _, old_start, old_end, new_start, new_end in comparison.get_opcodes():
        was, now = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        if "..." not in was:
            result += now
        else:
            result += was if matches(was, now) else re.match(r"\s*", was)[0] + "..."
    return result + "\n" if result and matches(result, printed) else printed


def run_page(page: str) -> Iterator[tuple[Step, str]]:
    """Run a page's commands in order, and yield each with what it printed.

    They run in a new folder that holds copies of the examples and of the demo's files, as a checkout does.
    A command must end with status 0, unless the page shows its error.
    """
    environment = {"COLUMNS": "100", "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    with TemporaryDirectory() as folder, chdir(folder), patch.dict(os.environ, environment):
        for name in "examples", "reticent/corpora/demo":
            shutil.copytree(ROOT / name, name)
        for step in steps(page):
            run = _run_reticent if step.command.startswith("reticent ") else _run_shell
            status, printed = run(step.command)
            expected = re.search(r"^(Error|Failed):", step.shown, re.MULTILINE)
            assert status == 0 or expected, f"$ {step.command}\nended with status {status}:\n{printed}"
            yield step, printed


def rewrite(path: Path) -> None:
    """Put the real outputs into a page."""
    page = path.read_text(encoding="utf-8")
    for step, printed in reversed(list(run_page(page))):
        page = page[: step.span[0]] + updated(step.shown, printed) + page[step.span[1] :]
    path.write_text(page, encoding="utf-8")


def _run_shell(command: str) -> tuple[int, str]:
    """Run a command in Bash, and keep the variables that it sets for later commands."""
    with NamedTemporaryFile() as saved:
        script = f"set -a\ntrap 'env -0 > \"$0\"' EXIT\n{command}"
        done = subprocess.run(
            ["bash", "-c", script, saved.name], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        os.environ.update(one.split("=", 1) for one in os.fsdecode(saved.read()).split("\0") if one)
    return done.returncode, done.stdout


def _run_reticent(command: str) -> tuple[int, str]:
    """Let Bash split and expand the command's words, and give them to the command line's `main`."""
    words = subprocess.check_output(["bash", "-c", f"printf '%s\\0' {command}"], text=True).split("\0")[:-1]
    printed, status = io.StringIO(), 0
    with redirect_stdout(printed), redirect_stderr(printed), patch("sys.argv", words), _only_warnings():
        try:
            main()
        except SystemExit as end:
            status = end.code
    return status, printed.getvalue()


@contextmanager
def _only_warnings() -> Iterator[None]:
    """Hide progress and notices, which depend on the machine, and undo what `main` does to the logger."""
    logger = logging.getLogger("reticent")
    level = logger.level
    logging.disable(logging.INFO)
    try:
        with patch("reticent.runtime.progress.show"), patch.multiple(logger, handlers=[], propagate=False):
            yield
    finally:
        logging.disable(logging.NOTSET)
        logger.setLevel(level)
