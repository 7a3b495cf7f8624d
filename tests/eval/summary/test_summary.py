"""Figures and comparisons, on cases whose true values are known."""

from pathlib import Path

import numpy as np
import pytest

from reticent.eval.runs.comparison import compare
from reticent.eval.runs.run_folder import Evaluation
from reticent.eval.summary import summarise
from reticent.runtime.errors import InputError

FACTS = {
    "threshold": {"source": "default", "errors": []},
    "probes": {},
    "gave_up": None,
    "outside": {},
    "fitted_on": 0,
}


def case(id, ocr, clean, cause=None, *, knows=None, confidence=0.9, language="en"):
    outcomes = {"ocr": ocr, "clean_reading": clean, "clean": clean}
    statuses = {"refused": "refused", "rightly_refused": "refused", "error": "error"}
    return {
        **{"id": str(id), "question": f"Question {id}?", "answers": [], "group": str(id), "split": None},
        **{"outcome": ocr, "cause": cause, "stage": None, "language": language, "kind": None, "passages": []},
        "repeats": [],
        **{"answerable": ocr not in ("rightly_refused", "false_answer"), "twinned": True, "error_rate": 0.03},
        "arms": {
            arm: {"status": statuses.get(outcome, "answered"), "reason": "low_confidence", "message": "Lost."}
            for arm, outcome in outcomes.items()
        },
        "scores": {
            arm: {"outcome": outcome, "knows": outcome == "right" if knows is None else knows, "hit": True}
            | {
                "confidence": confidence,
                "exact_match": 0,
                "exact_match_tolerant": 0,
                "f1": 0,
                "f1_tolerant": 0,
            }
            for arm, outcome in outcomes.items()
        },
    }


def summary_of(*rows):
    cases = [case(id, *row, language="de" if id < 2 else "en") for id, row in enumerate(rows)]
    return summarise(cases, FACTS | {"planned": len(cases)})


def test_each_figure_has_the_denominator_of_its_definition():
    summary = summary_of(
        *[("right", "right"), ("right", "wrong"), ("wrong", "right", "source")],
        *[("refused", "right", "source")] * 2,
        *[("refused", "refused", "model"), ("error", "right", "error")],
        *[("false_answer", "rightly_refused"), ("rightly_refused", "false_answer"), ("rightly_refused",) * 2],
    )
    figures = {name: (figure["value"], figure["n"]) for name, figure in summary["arms"]["ocr"].items()}
    expected = {
        "yield": (2, 7),
        "risk": (2, 4),
        "coverage": (4, 10),
        "over_refusal": (3, 7),
        "false_answers": (1, 3),
    }
    assert {name: figures[name] for name in expected} == {
        name: (k / n, n) for name, (k, n) in expected.items()
    }
    assert (summary["source"]["counted"]["value"], summary["source"]["net"]["value"]) == (3 / 5, 2 / 5)
    assert [summary["changes"]["clean"][name] for name in ("better", "worse", "refusals_cured")] == [4, 1, 2]
    assert sum(row["count"] for row in summary["transitions"]) == 3 * 10
    assert {row["cause"]: row["count"] for row in summary["reasons"]} == {
        "source": 2,
        "model": 1,
        "unanswerable": 2,
    }
    german = summary["slices"][0]
    assert (german["value"], german["arms"]["clean"]["yield"]["value"]) == ("de", 0.5)
    assert "3 to the source (2 net of" in summary["finding"]


def test_a_run_of_errors_has_no_score():
    summary = summary_of(*[("error", "error", "error")] * 3)
    assert summary["arms"]["ocr"]["yield"]["value"] is None
    assert "nothing was measured" in summary["finding"]


def system(ability=0.5, judgement=1.0, coverage=0.6, questions=range(1500)):
    rng = np.random.default_rng(1)
    knows = rng.random(len(questions)) < ability
    confidences = rng.normal(judgement * knows)
    answers = confidences >= np.quantile(confidences, 1 - coverage) if coverage else knows & False
    outcomes = np.where(answers, np.where(knows, "right", "wrong"), "refused").tolist()
    cases = [
        case(id, outcome, outcome, knows=bool(known), confidence=confidence)
        for id, outcome, known, confidence in zip(questions, outcomes, knows, confidences, strict=True)
    ]
    return Evaluation(
        Path("run"),
        cases,
        {"arms": {"ocr": {}}, "warnings": [], "judge": {"name": "default", "unsure": 0}},
        {},
    )


@pytest.mark.parametrize(
    ("part", "value", "words"),
    [
        ("coverage", 0.2, "answering fewer"),
        ("ability", 0.75, "more often;"),
        ("judgement", 3, "telling its right"),
    ],
)
def test_a_lower_risk_is_traced_to_its_origin(part, value, words):
    result = compare(system(), system(**{part: value}))
    difference = result.measures["risk"]["difference"]
    assert difference["high"] < 0
    assert sum(figure["value"] for figure in result.risk_parts.values()) == pytest.approx(difference["value"])
    assert result.risk_parts[part]["value"] == pytest.approx(difference["value"], abs=0.02)
    assert "The second owes" in result.finding and words in result.finding


def test_no_difference_is_claimed_where_none_can_be_seen():
    few = range(60)
    assert "do not show that either" in compare(system(questions=few), system(questions=few)).finding
    assert "answered nothing" in compare(system(questions=few), system(coverage=0, questions=few)).finding
    with pytest.raises(InputError, match="share no question"):
        compare(system(questions=few), system(questions=range(60, 90)))
