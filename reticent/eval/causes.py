"""Why an answerable question failed, read off from how the arms did. No model is involved."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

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
