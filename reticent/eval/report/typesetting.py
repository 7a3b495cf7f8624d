"""Writes tables as Markdown and LaTeX. No name in them can become markup."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from reticent.eval.summary.formatting import Entry
from reticent.runtime.files import write_atomically

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "–": "--",
    "Δ": r"$\Delta$",
} | {sign: f"\\{sign}" for sign in "&%$#_{}"}


class Table(NamedTuple):
    """A table for people to read. Each row is a label and its cells."""

    caption: str
    headings: list[str]
    rows: list[tuple[str, list[Entry]]]


def save_tables(stem: Path, tables: Sequence[Table], preface: str = "") -> None:
    """Write the tables to `stem.md`, after the preface, and to `stem.tex`. With no table, delete both."""
    opening = [f"{_escaped(preface)}\n"] if preface else []
    for suffix, parts in (".md", [*opening, *map(markdown, tables)]), (".tex", map(latex, tables)):
        if tables:
            # JSON input may hold half a surrogate pair, which UTF-8 cannot.
            write_atomically(stem.with_suffix(suffix), "\n".join(parts).encode(errors="replace"))
        else:
            stem.with_suffix(suffix).unlink(missing_ok=True)


def markdown(sheet: Table) -> str:
    """Write a table as Markdown, under its caption. A clear difference is bold."""

    def cell(entry: Entry) -> str:
        value = f"**{entry.text}**" if entry.clear else entry.text
        return value + f" ({entry.range})" * bool(entry.range) + f", {entry.verdict}" * bool(entry.verdict)

    lines = [
        [*map(_escaped, sheet.headings)],
        ["---", *["---:"] * (len(sheet.headings) - 1)],
        *([_escaped(name), *map(cell, entries)] for name, entries in sheet.rows),
    ]
    return f"## {_escaped(sheet.caption)}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _escaped(text: str) -> str:
    """Escape Markdown. An underscore inside a word is no markup, and the names of settings have many."""
    return re.sub(r"[\\|*`<>\[\]&~$]|\b_|_\b", r"\\\g<0>", " ".join(text.split()))


def latex(sheet: Table) -> str:
    """Write a table for LaTeX's booktabs. An interval stands beneath its figure, to keep the table narrow."""

    def text(words: str) -> str:
        return " ".join(words.split()).translate(str.maketrans(_LATEX))

    def cell(entry: Entry) -> str:
        value = rf"\textbf{{{text(entry.text)}}}" if entry.clear else text(entry.text)
        return rf"\shortstack[r]{{{value}\\{{\scriptsize {text(entry.range)}}}}}" if entry.range else value

    rows = ([text(name), *map(cell, entries)] for name, entries in sheet.rows)
    head, *body = (" & ".join(row) + r" \\" for row in ([*map(text, sheet.headings)], *rows))
    opening = rf"\begin{{tabular}}{{l{'r' * (len(sheet.headings) - 1)}}}"
    table = opening, r"\toprule", head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"
    return "\n".join(
        [r"\begin{table}\centering\small", rf"\caption{{{text(sheet.caption)}}}", *table, "\\end{table}\n"]
    )
