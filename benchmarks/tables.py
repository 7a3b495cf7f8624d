"""Prints figures as Markdown."""

from collections.abc import Mapping


def print_table(columns: Mapping[str, Mapping[str, object]]) -> None:
    """Print a Markdown table. Each column maps the names of the rows to its figures."""
    print("\n| |", " | ".join(columns), "|\n|---" + "|---" * len(columns) + "|")
    for row in dict.fromkeys(row for figures in columns.values() for row in figures):
        print(
            "|",
            row,
            "|",
            " | ".join(str(figures.get(row, "")) for figures in columns.values()),
            "|",
            flush=True,
        )
