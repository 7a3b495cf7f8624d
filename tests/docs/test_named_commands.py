"""Every command and flag that the manual or the README names exists."""

import re
from pathlib import Path

import pytest
from typer.main import get_command

from reticent.cli.main import build

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FLAGS = {
    name: {"--help", *(flag for one in command.params for flag in (*one.opts, *one.secondary_opts))}
    for name, command in get_command(build()).commands.items()
}
_FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
_CALL = re.compile(r"(?:^|\$ |/bin/|&& |\| )reticent ([a-z]+)\b([^|#;]*)")


def unknown_names(page: str) -> list[str]:
    """List what a page's code names, and the command line lacks.

    A flag after a command must be that command's. A flag by itself may be any command's, a benchmark's or a
    script's, or that of another program which the page calls with it.
    """
    prose, *rest = re.split(r"(?ms)^ *```\w*\n(.*?)^ *```", page)
    blocks, prose = rest[::2], "".join([prose, *rest[1::2]])
    lines = [line.strip() for block in blocks for line in block.replace("\\\n", "").splitlines()]
    spans = re.findall(r"`([^`\n]+)`", prose)
    spans = [f"reticent {span}" if re.match(rf"({'|'.join(FLAGS)}) .*--", span) else span for span in spans]
    unknown, elsewhere = [], {"--version"}.union(*FLAGS.values(), _flags_of_scripts())
    for code in lines + spans:
        for name, arguments in _CALL.findall(code):
            if name not in FLAGS:
                unknown.append(name)
            else:
                unknown += [f"{name} {flag}" for flag in _FLAG.findall(arguments) if flag not in FLAGS[name]]
        if not code.startswith("-") and not _CALL.search(code):
            elsewhere |= set(_FLAG.findall(code))
    alone = [flag for span in spans if span.startswith("-") for flag in _FLAG.findall(span)]
    return unknown + [flag for flag in alone if flag not in elsewhere]


def _flags_of_scripts() -> set[str]:
    files = [*(ROOT / "benchmarks").rglob("*.py"), *(ROOT / "scripts").rglob("*.py")]
    sources = " ".join(file.read_text(encoding="utf-8") for file in files)
    return set(re.findall(r'add_argument\(\s*"(--[a-z-]+)"', sources))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_names_only_commands_and_flags_that_exist(page):
    assert unknown_names(page.read_text(encoding="utf-8")) == []


def test_a_wrong_command_or_flag_is_noticed():
    page = (
        "Run `reticent enquire`, `status --risk 1` or `reticent ask A --json`, with `--from` or `--form`.\n"
        "```sh\nreticent ingest A \\\n  --dryrun\npip install --quiet .\n```\n`--quiet` is pip's."
    )
    assert unknown_names(page) == ["ingest --dryrun", "enquire", "status --risk", "--form"]
