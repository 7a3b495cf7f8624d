"""The tables of a finished sweep."""

from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure
from pandas import DataFrame

from reticent.eval.report.html_pages import render
from reticent.eval.report.typesetting import Table


@dataclass(frozen=True, slots=True, eq=False)
class Sweep:
    """Each table is also a CSV file of its name in `folder`."""

    folder: Path
    results: DataFrame
    """A row for each cell."""
    differences: DataFrame
    """A row for each measure of each cell but the baseline."""
    breakdown: DataFrame
    """Each figure with its interval: overall, by language and by kind of question."""
    questions: DataFrame
    """A row for each question in each cell."""
    failures: list[str]
    """Cells that did not finish, or in which a question ended in an error."""
    problems: list[str]
    """What was doubtful in the corpora, or left out."""
    warnings: list[str]
    """What limits the figures: too few groups, or replies that the judge was unsure of."""
    finding: str = ""
    comparison: Table | None = None
    figure: Figure | None = None
    """Quality against time, if anything was timed."""

    def _repr_html_(self) -> str:
        tables = [self.comparison] if self.comparison else []
        return render(
            "notebook.html", finding=self.finding, warnings=self.failures + self.warnings, tables=tables
        )
