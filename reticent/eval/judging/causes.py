"""Why an answerable question failed, read off from how the arms did. No model is involved."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from reticent.eval.arms.table import NEED_NO_TWIN

CAUSES = {
    "source": "The scans: with clean text the right answer is found.",
    "retriever": "It misses the passage even in clean text.",
    "model": "It had clean evidence, and could not answer.",
    "policy": "The system had the right answer, and withheld it.",
    "inconclusive": "Chance, or a change that repairs nothing, also cures it.",
    "undetermined": "It has no clean twin, or an arm that the decision needs was not run or cannot be.",
    "error": "An arm that the decision needs did not finish.",
}
MAIN_CAUSES = "source", "retriever", "model", "policy"


@dataclass(frozen=True, slots=True)
class Observation:
    """An arm knows when its candidate is right, and succeeds when it also delivers it."""

    finished: bool = True
    knows: bool = False
    succeeds: bool = False
    shown_hit: bool | None = None
    """None where it is not known what the system read."""
    declined: bool = False


class Diagnosis(NamedTuple):
    cause: str
    stage: str | None = None


def concluded(case: dict[str, Any], *, whole: bool) -> dict[str, Any]:
    """The case with its outcome, and with the cause of a failure if that is the same in every repeat.

    Among many questions, chance repeats itself on some. So the source is blamed only if no arm wavered.
    """
    outcome, trials = case["scores"]["ocr"]["outcome"], [case, *case.get("repeats", ())]
    if not case["answerable"] or outcome == "right":
        return case | {"outcome": outcome, "cause": None, "stage": None}
    causes, stages = map(set, zip(*(_diagnose(case, one, whole) for one in trials), strict=True))
    wavered = any(len({one["scores"][arm]["knows"] for one in trials}) > 1 for arm in case["scores"])
    if len(causes) > 1 or (wavered and "source" in causes):
        causes, stages = ({"error"}, {None}) if "error" in causes else ({"inconclusive"}, {"chance"})
    stage = stages.pop() if len(stages) == 1 else None
    return case | {"outcome": outcome, "cause": causes.pop(), "stage": stage}


def _diagnose(case: dict[str, Any], trial: Mapping[str, Any], whole: bool) -> Diagnosis:
    observed = {
        arm: Observation(
            finished=row["outcome"] != "error",
            knows=row["knows"],
            succeeds=row["outcome"] == "right",
            shown_hit=row["hit"],
            declined=trial["arms"][arm]["reason"] == "reader_declined",
        )
        for arm, row in trial["scores"].items()
        # Without a twin the clean arms read the same scan, and their failure would acquit it.
        if (case["twinned"] or arm in NEED_NO_TWIN) and not row.get("unforced")
    }
    if observed["ocr"].succeeds:
        return Diagnosis("inconclusive", "chance")
    if observed["ocr"].finished and case.get("missing", case["stage"] == "missing"):
        return Diagnosis("undetermined", "missing")
    found = diagnose(observed, whole=whole)
    if found.cause == "source" and not case.get("damaged", True):
        # Twins with the same words repair nothing, so they are a placebo.
        return Diagnosis("inconclusive", "layout")
    return found


def diagnose(arms: Mapping[str, Observation], *, whole: bool = False) -> Diagnosis:
    """The first cause that fits, for a question on which `ocr` did not succeed. Arms not run are absent."""
    try:
        return _first_fit(arms, whole)
    except _Unknown as unknown:
        return Diagnosis("error") if unknown.failed else Diagnosis("undetermined", _stage_without_twin(arms))


class _Unknown(Exception):
    def __init__(self, *, failed: bool) -> None:
        self.failed = failed


def _first_fit(arms: Mapping[str, Observation], whole: bool) -> Diagnosis:
    def arm(name: str) -> Observation:
        if name not in arms or not arms[name].finished:
            raise _Unknown(failed=name in arms)
        return arms[name]

    def stage(name: str, if_it_knows: str, otherwise: str) -> str | None:
        return None if name not in arms else if_it_knows if arm(name).knows else otherwise

    def succeeds(name: str) -> bool:
        return name in arms and arms[name].succeeds

    ocr = arm("ocr")
    if "placebo" in arms and (arm("placebo").succeeds or (arm("placebo").knows and not ocr.knows)):
        return Diagnosis("inconclusive")
    if ocr.knows:
        # One success decides, whatever became of the other arm.
        if succeeds("clean") or (not whole and arm("clean_reading").succeeds) or arm("clean").succeeds:
            return Diagnosis("source", "confidence")
        return Diagnosis("policy", "threshold")
    if whole and arm("clean").knows:
        if ocr.shown_hit is not None:
            return Diagnosis("source", "reading" if ocr.shown_hit else "search")
        return Diagnosis("source", stage("gold_ocr", "search", "reading"))
    if whole:
        if not arm("gold_clean").knows:
            return Diagnosis("model", "reading")
        return Diagnosis("model", "distraction") if arm("clean").shown_hit else Diagnosis("retriever")
    if arm("clean_reading").knows:
        return Diagnosis("source", "reading")
    if arm("clean").knows:
        return Diagnosis("source", stage("clean_search", "search", "both"))
    if arm("clean_search").knows:
        return Diagnosis("inconclusive")
    if not arm("clean").shown_hit and arm("gold_added").knows:
        return Diagnosis("retriever")
    if arm("gold_added").declined and "forced" not in arms:
        return Diagnosis("undetermined", "declined")
    if arm("gold_added").declined and arm("forced").knows:
        return Diagnosis("policy", "declined")
    return Diagnosis("model", stage("gold_clean", "distraction", "reading"))


def _stage_without_twin(arms: Mapping[str, Observation]) -> str | None:
    """The OCR text alone shows where the pipeline stopped, though not whether the scan is to blame."""
    ocr, gold = arms["ocr"], arms.get("gold_ocr")
    if ocr.knows:
        return "threshold"
    if gold is None or not gold.finished:
        return None
    if not gold.knows:
        return "reading"
    return "distraction" if ocr.shown_hit else "search"
