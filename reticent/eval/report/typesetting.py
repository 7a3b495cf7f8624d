"""Tables for people, as Markdown and LaTeX. Every name in them stays text."""

import re
from typing import NamedTuple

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


class Entry(NamedTuple):
    text: str
    range: str = ""
    note: str = ""
    """The denominator of a figure, or the p-value of a difference."""
    verdict: str = ""

    @property
    def clear(self) -> bool:
        return self.verdict in ("better", "worse")


class Table(NamedTuple):
    caption: str
    headings: list[str]
    rows: list[tuple[str, list[Entry]]]


def markdown(sheet: Table) -> str:
    def cell(entry: Entry) -> str:
        value = f"**{entry.text}**" if entry.clear else entry.text
        return value + f" ({entry.range})" * bool(entry.range) + f", {entry.verdict}" * bool(entry.verdict)

    lines = [
        [*map(escaped, sheet.headings)],
        ["---", *["---:"] * (len(sheet.headings) - 1)],
        *([escaped(name), *map(cell, entries)] for name, entries in sheet.rows),
    ]
    return f"## {escaped(sheet.caption)}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def escaped(text: str) -> str:
    """An underscore inside a word is no markup, and settings have many."""
    return re.sub(r"[\\|*`<>\[\]&~$]|\b_|_\b", r"\\\g<0>", " ".join(text.split()))


def latex(sheet: Table) -> str:
    """It needs the package booktabs. An interval stands beneath its figure, to keep the table narrow."""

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
