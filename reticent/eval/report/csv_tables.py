"""Flattens a run's figures into CSV tables. An estimate takes the columns `value`, `low`, `high` and `n`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pandas import DataFrame

from reticent.eval.judging.scores import Case, JudgedReply, judged_replies
from reticent.eval.summary.measures import Scores, slices

_SLICE = "by slice "
_ESTIMATE = " value low high n"
_COLUMNS = {
    "cases": "id question language kind form group error_rate legible outcome cause stage answer reason",
    "replies": "id arm repeat question answers reply judged unsure",
    "measures": f"{_SLICE} arm measure {_ESTIMATE}",
    "causes": f"{_SLICE} cause count {_ESTIMATE}",
    "curves": f"{_SLICE} arm threshold coverage risk",
    "reliability": f"{_SLICE} arm from to confidence {_ESTIMATE}",
    "changes": f"arm better worse refusals refusals_cured p verdict {_ESTIMATE}",
    "reasons": "reason cause count",
    "transitions": "from_arm to_arm from to count",
    "probes": f"probe variant control measure {_ESTIMATE} note",
    "worth_correcting": "document start end priority quality illegible_answers questions text",
}
Row = Mapping[str, Any]


def tables(summary: Row, cases: Sequence[Case]) -> dict[str, DataFrame]:
    """Return every table of a run, by the name of its file."""
    parts = [({"by": "all", "slice": "all"}, summary)]
    parts += [({"by": part["by"], "slice": part["value"]}, part) for part in summary["slices"]]
    rows = {
        "cases": [case["arms"]["ocr"] | case for case in cases],
        "replies": list(_replies(cases)),
        "measures": [
            where | {"arm": arm, "measure": name} | figure
            for where, part in parts
            for arm, figures in part["arms"].items()
            for name, figure in figures.items()
        ],
        "causes": [where | row for where, part in parts for row in _causes(part)],
        "curves": list(_curves(cases, list(summary["arms"]))),
        "reliability": [
            where | {"arm": arm} | step | step["right"]
            for where, part in parts
            for arm, steps in part["reliability"].items()
            for step in steps
        ],
        "changes": [{"arm": arm} | row | row["yield"] for arm, row in summary["changes"].items()],
        "reasons": summary["reasons"],
        "transitions": summary["transitions"],
        "probes": [row for probe, found in summary["probes"].items() for row in _probe(probe, found or ())],
        "worth_correcting": [
            row | {"questions": " ".join(row["questions"])} for row in summary["worth_correcting"]
        ],
    }
    return {name: DataFrame(rows[name], columns=columns.split()) for name, columns in _COLUMNS.items()}


def _replies(cases: Sequence[Case]) -> Iterator[dict[str, Any]]:
    """Yield each distinct reply once, for people to judge."""
    first: dict[tuple[str, ...], JudgedReply] = {}
    for one in judged_replies(cases):
        if first.setdefault(one.key, one) is one:
            reply = {"arm": one.arm, "repeat": one.repeat, "reply": one.text}
            verdict = {"judged": one.scores["verdict"], "unsure": one.scores["unsure"]}
            yield one.case | reply | verdict | {"answers": "; ".join(one.case["answers"])}


def _causes(part: Row) -> Iterator[dict[str, Any]]:
    source = part["source"]
    for cause, row in part["causes"].items():
        if cause != "source" or source or row["count"]:
            yield {"cause": cause, "count": row["count"]} | row["share"]
    if source:
        yield {"cause": "source_net", "count": source["count"] - source["made_worse"]} | source["net"]


def _curves(cases: Sequence[Case], arms: Sequence[str]) -> Iterator[dict[str, Any]]:
    for by, value, some in [("all", "all", cases), *slices(cases)]:
        for arm in arms:
            scores = Scores(some, arm)
            for threshold, coverage, risk in zip(scores.ranking.thresholds, *scores.curve(), strict=False):
                where = {"by": by, "slice": value, "arm": arm}
                yield where | {"threshold": threshold, "coverage": coverage, "risk": risk}


def _probe(probe: str, rows: Sequence[Row]) -> Iterator[dict[str, Any]]:
    """Yield a row for each figure of each of a probe's variants."""
    for row in rows:
        about = {"probe": probe} | {name: row.get(name) for name in ("variant", "control", "note")}
        named = {
            "change in refusals": row.get("refusals"),
            "change in right answers": row.get("right"),
            "p of the change in right answers": row.get("p_right"),
            "errors": row.get("errors"),
            **(row.get("measures") or {}),
        }
        known = {name: figure for name, figure in named.items() if figure is not None}
        for name, figure in known.items():
            yield about | {"measure": name} | (figure if isinstance(figure, dict) else {"value": figure})
        if not known:
            yield about
