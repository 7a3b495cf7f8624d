"""The manual's commands print what it shows. To put the real outputs into the pages, or into some of them:

python -m tests.docs.test_tutorials [docs/PAGE.md ...]
"""

import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.docs.transcripts import ROOT, matches, rewrite, run_page, steps, updated

PAGES = [
    "for-archives.md",
    "for-researchers.md",
    "asking.md",
    "calibration.md",
    "settings.md",
    "formats.md",
    "archive.md",
    "outside-systems.md",
    "sweeps.md",
    "corpora.md",
]


@pytest.mark.parametrize("name", PAGES)
def test_each_command_prints_what_the_page_shows(name):
    page = (ROOT / "docs" / name).read_text(encoding="utf-8")
    assert steps(page), f"{name} has no console block"
    if re.search("reticent reread|--scan", page) and not shutil.which("tesseract"):
        pytest.skip("Tesseract is not installed")
    differences = [
        f"$ {step.command}\n--- shown\n{step.shown}--- printed\n{printed}"
        for step, printed in run_page(page)
        if not matches(step.shown, printed)
    ]
    assert not differences, "\n".join([*differences, "`python -m tests.docs.test_tutorials` rewrites them."])


@pytest.mark.parametrize(
    ("shown", "printed", "same"),
    [
        ("Documents: 3\n", "Documents:\n   3", True),
        ("Confidence: 0.9...\n...\nDone.", "Confidence: 0.93\nA quote\nDone.", True),
        ("", "", True),
        ("Documents: 3", "Documents: 30", False),
        ("Documents: 3", "A warning.\nDocuments: 3", False),
        ("Done. ... Begun.", "Begun. Done.", False),
        ("", "Something", False),
        ("...\n...", "Anything", False),
    ],
)
def test_only_dots_and_white_space_are_free(shown, printed, same):
    assert matches(shown, printed) == same


def test_rewriting_changes_what_differs_and_keeps_the_dots():
    shown = "Added: 3 today\nConfidence: 0.9...\nHits:\n...\nDone.\n"
    printed = "Added: 4 today\nConfidence: 0.93\nHits:\n  one\n  two\nDone.\n"
    assert updated(shown, printed) == shown.replace("3 today", "4 today")


def test_variables_long_commands_and_here_documents_reach_later_commands():
    page = (
        "```console\n$ name=a.txt\n$ cat > $name <<'EOF'\nOne line\nEOF\n$ cat \\\n  a.txt\nOne line\n```\n"
        "```sh\nfalse\n```\n```console\n$ reticent export $name\nError: ...\n```\n"
    )
    *_, (_, read), (_, refused) = run_page(page)
    assert read == "One line\n" and refused.startswith("Error:") and "a.txt" in refused


def test_a_failure_that_the_page_does_not_show_fails():
    with pytest.raises(AssertionError, match="ended with status 1"):
        list(run_page("```console\n$ false\n```\n"))


if __name__ == "__main__":
    for path in [Path(name).resolve() for name in sys.argv[1:]] or [ROOT / "docs" / name for name in PAGES]:
        rewrite(path)
