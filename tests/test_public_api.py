"""The names in `reticent`, and the page that describes them."""

import inspect
import re
import subprocess
import sys
from functools import reduce
from pathlib import Path

import pytest
from typer.main import get_command

import reticent
from reticent.cli.main import build

PAGE = (Path(__file__).parents[1] / "docs/python.md").read_text(encoding="utf-8")
REFERENCE = (Path(__file__).parents[1] / "docs/api.md").read_text(encoding="utf-8")
ROWS = [line.split("|")[1:3] for line in PAGE.splitlines() if line.startswith("| `")]


def test_importing_the_package_loads_nothing_else():
    code = "import sys; known = set(sys.modules); import reticent; print(*set(sys.modules) - known)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert [name for name in loaded.split() if name.split(".")[0] not in sys.stdlib_module_names] == [
        "reticent"
    ]


def test_every_name_is_there_typed_and_documented():
    typed = re.findall(r"from (\S+) import (\w+) as \2", inspect.getsource(reticent))
    assert {(getattr(reticent, name).__module__, name) for name in reticent.__all__} == set(typed)
    assert [name for name in dir(reticent) if f"::: reticent.{name}\n" not in REFERENCE] == []


def test_a_misspelt_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="evalute"):
        _ = reticent.evalute


def test_every_command_has_an_equivalent_that_takes_the_arguments_shown():
    listed = [command for commands, _ in ROWS for command in re.findall(r"`(\w+)`", commands)]
    assert sorted(listed) == sorted(get_command(build()).commands)
    for _, calls in ROWS:
        for name, arguments in re.findall(r"`([\w.]+)(?:\((.*?)\))?`", calls):
            found = reduce(getattr, name.split("."), reticent)
            if shown := re.findall(r"[a-z]+", arguments):
                taken = [one for one in inspect.signature(found).parameters if one != "self"]
                assert taken[: len(shown)] == shown, name


def test_the_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for example in re.findall(r"```python\n(.*?)```", PAGE, re.S):
        exec(example, {})
    answered, refused = capsys.readouterr().out.splitlines()
    assert "Edmund Harrowgate" in answered and refused == "refused"
