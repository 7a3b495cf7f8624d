"""Names the cause of a failure from how the arms did. `docs/evaluation.md` has the table of rules."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from reticent.eval.arms.table import NEED_NO_TWIN, REREAD

CAUSES = {
    "source": "The scans: with clean text, or a second reading, the right answer is found.",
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
    """How one arm did. It `knows` if its candidate is right, and `succeeds` if it also delivers it."""

    finished: bool = True
    knows: bool = False
    succeeds: bool = False
    shown_hit: bool | None = None
    """Whether the reader was shown a hit, or None if what the system read is not known."""
    declined: bool = False


class Diagnosis(NamedTuple):
    """One of `CAUSES`, and the stage of the pipeline at which it acted."""

    cause: str
    stage: str | None = None


def with_cause(case: dict[str, Any], *, whole: bool) -> dict[str, Any]:
    """Return the case with its `outcome`, `cause` and `stage`. `whole` is true for a whole outside system.

    A cause must be the same in every repeat. Among many questions, luck repeats itself on some, so the source
    is blamed only if no arm's result varied between repeats.
    """
    outcome, trials = case["scores"]["ocr"]["outcome"], [case, *case["repeats"]]
    if not case["answerable"] or outcome == "right":
        return case | {"outcome": outcome, "cause": None, "stage": None}
    causes, stages = map(set, zip(*(_diagnose(case, one, whole) for one in trials), strict=True))
    varied = any(len({one["scores"][arm]["knows"] for one in trials}) > 1 for arm in case["scores"])
    if len(causes) > 1 or (varied and "source" in causes):
        causes, stages = ({"error"}, {None}) if "error" in causes else ({"inconclusive"}, {"chance"})
    stage = stages.pop() if len(stages) == 1 else None
    return case | {"outcome": outcome, "cause": causes.pop(), "stage": stage}


def _diagnose(case: dict[str, Any], trial: Mapping[str, Any], whole: bool) -> Diagnosis:
    """Diagnose one repeat of a case, from the arms that can tell something about its question."""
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
        if (case["twinned"] or arm in NEED_NO_TWIN or (arm == REREAD and row["covered"]))
        and not row.get("unforced")
    }
    if observed["ocr"].succeeds:
        return Diagnosis("inconclusive", "chance")
    if observed["ocr"].finished and case["missing"]:
        return Diagnosis("undetermined", "missing")
    found = diagnose(observed, whole=whole)
    if found.cause == "source" and found.stage != REREAD and not case["damaged"]:
        # Twins with the same words repair nothing, so they are a placebo.
        return Diagnosis("inconclusive", "layout")
    return found


def diagnose(arms: Mapping[str, Observation], *, whole: bool = False) -> Diagnosis:
    """Return the first cause that fits a question on which `ocr` failed. Arms that did not run are absent."""
    try:
        return _first_fit(arms, whole)
    except _MissingArm as unknown:
        second = arms.get(REREAD, Observation())
        if unknown.failed or not second.finished:
            return Diagnosis("error")
        # A second reading mends only some errors. So a cure convicts the source, and no cure acquits it.
        if second.succeeds or (second.knows and not arms["ocr"].knows):
            return Diagnosis("source", REREAD)
        return Diagnosis("undetermined", _stage_without_twin(arms))


class _MissingArm(Exception):
    """A rule needs an arm that was not run, or that `failed` with an error."""

    def __init__(self, *, failed: bool) -> None:
        self.failed = failed


def _first_fit(arms: Mapping[str, Observation], whole: bool) -> Diagnosis:
    """Apply the rules in order. Asking `arm` for one that has no result ends the search."""

    def arm(name: str) -> Observation:
        if name not in arms or not arms[name].finished:
            raise _MissingArm(failed=name in arms)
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
    """Name the stage at which the pipeline stopped. The OCR text alone shows that, though not the cause."""
    ocr, gold = arms["ocr"], arms.get("gold_ocr")
    if ocr.knows:
        return "threshold"
    if gold is None or not gold.finished:
        return None
    if not gold.knows:
        return "reading"
    return "distraction" if ocr.shown_hit else "search"
