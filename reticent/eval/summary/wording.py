"""States a run's finding, warnings and limits in sentences."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from reticent.eval.arms.table import ARMS, WHOLE
from reticent.eval.judging.causes import MAIN_CAUSES
from reticent.eval.judging.scores import ANSWERED, Case
from reticent.eval.statistics.bootstrap import FEWEST_GROUPS
from reticent.eval.summary.formatting import bounded, entry, number

_FEW_GROUPS = 30
_BLAMED = {
    "source": "the source",
    "retriever": "the retriever",
    "model": "the model",
    "policy": "policy",
    "inconclusive": "nothing conclusive",
    "error": "errors",
    "undetermined": "causes that this run leaves undetermined",
}


def finding(summary: Mapping[str, Any], cases: Sequence[Case]) -> str:
    """Say how the system did, and why it failed."""
    outcomes = [case["outcome"] for case in cases]
    if set(outcomes) == {"error"}:
        message = cases[0]["arms"]["ocr"]["message"]
        return f"Every question ended in an error, so nothing was measured. The first error: {message}"
    answered = sum(outcome in ANSWERED for outcome in outcomes)
    text = "text with simulated noise" if summary["simulated"] else "OCR text"
    first = f"On {text} the system answered {answered:,} of {len(cases):,} questions"
    if answered:
        first += f", {answered - outcomes.count('right'):,} of them wrongly"
    if not summary["answerable"]:
        return f"{first}. None of the questions is answerable, so there are no causes to find."
    first += ". Its yield, the share of answerable questions that it got right, is "
    first += bounded(summary["arms"]["ocr"]["yield"])
    if summary["source"] and summary["arms"]["clean"]["yield"]["value"] is not None:
        ocr, clean = summary["source"]["yields"].values()
        if clean["n"] == summary["answerable"]:
            first += f", against {bounded(clean)} on clean text"
        else:
            first += (
                f". Only {clean['n']:,} of those {summary['answerable']:,} questions have a clean twin; "
                f"on them it is {bounded(ocr)}, against {bounded(clean)} on clean text"
            )
    if repeats := summary["repeats"]:
        over = repeats["arms"]["ocr"]["yield"]
        first += (
            f". That is the first of {repeats['count']} repeats, over which the yield runs from "
            f"{entry(over).range} and the outcome of {repeats['unsteady']:,} questions varies"
        )
    return f"{first}. {_why(summary)}"


def _why(summary: Mapping[str, Any]) -> str:
    """Say how many failures each cause accounts for."""
    counts = {cause: row["count"] for cause, row in summary["causes"].items() if row["count"]}
    failures, source = sum(counts.values()), summary["source"]
    if not failures:
        return "It failed on no answerable question."
    if not source and (second := summary["reread"]):
        return (
            f"A second reading of the scans traces at least {second['source_at_least']:,} of its "
            f"{failures:,} failures to the source. Right answers that a rereading wins: {second['won']:,}, "
            f"and loses: {second['lost']:,}."
        )
    if not source:
        return (
            f"It failed on {failures:,} of the {summary['answerable']:,} answerable questions, and the share "
            "of the source is undetermined, as the questions were not replayed in full on clean twins."
        )
    parts = []
    for cause, count in sorted((dict.fromkeys(MAIN_CAUSES, 0) | counts).items(), key=lambda item: -item[1]):
        net = f" ({count - source['made_worse']:,} net of the questions that clean text made worse)"
        parts.append(
            f"{count:,} to {_BLAMED[cause]}{net if cause == 'source' and source['made_worse'] else ''}"
        )
    listing = f"{', '.join(parts[:-1])} and {parts[-1]}"
    return (
        f"Of {failures:,} failure{'s' * (failures > 1)} on answerable questions, the replays trace {listing}."
    )


def judging(judge: Mapping[str, Any]) -> Iterator[str]:
    """Say who judged, how often it was unsure, and how far it agrees with an earlier judge."""
    yield f"Judge: {judge['name']}."
    if judge["unsure"]:
        yield (
            f"It was unsure of {judge['unsure']:,} of {judge['replies']:,} distinct replies, which may be "
            "paraphrases or translations. To settle them, run `reticent rescore` with --judge or --verdicts."
        )
    if agreed := judge["agreement"]:
        changes = ", ".join("{count:,} from {from} to {to}".format(**row) for row in agreed["changes"])
        yield (
            f"It agrees with the earlier judge ({agreed['with']}) on {agreed['share']:.2f} of "
            f"{agreed['n']:,} replies (kappa {number(agreed['kappa'])}). Changed: {changes or 'none'}."
        )


def few_groups(cases: Sequence[Case]) -> Iterator[str]:
    """Yield a warning if there are too few groups for intervals."""
    if (groups := len({case["group"] for case in cases if case["answerable"]})) and groups < FEWEST_GROUPS:
        yield (
            f"Groups of answerable questions: {groups}. Intervals and verdicts need {FEWEST_GROUPS} or "
            "more, so take more questions, about more documents."
        )


def warnings(summary: Mapping[str, Any], cases: Sequence[Case]) -> Iterator[str]:
    """Yield whatever makes the figures partial, or better than they would be on new questions."""
    if summary["gave_up"]:
        yield f"The run stopped early, as {summary['gave_up']}"
    elif summary["questions"] < summary["planned"]:
        yield (
            f"The budget ran out after {summary['questions']:,} of {summary['planned']:,} questions. "
            "Run the same command to go on."
        )
    if unreached := [name for name, rows in summary["probes"].items() if rows is None]:
        yield f"The budget did not reach the probes {', '.join(unreached)}. Run the same command to go on."
    if (errors := summary["errors"])["total"]:
        yield (
            f"Steps that ended in an error: {errors['total']:,}, of which time-outs: {errors['timeouts']:,}. "
            f"They stay in every denominator, and the same command tries them again. "
            f"The first: {errors['first']}"
        )
    yield from few_groups(cases)
    if lacking := len((summary["alignment"] or {}).get("without_clean", ())):
        total = lacking + summary["alignment"]["pairs"]
        yield f"{lacking:,} of {total:,} documents have no clean twin, and stay as scanned in the clean arms."
    if unplaced := sum(row.get("unplaced", 0) for case in cases for row in case["scores"].values()):
        yield f"Contexts that stand in no document: {unplaced:,}. Give their `document`, `start` and `end`."
    if unread := [one for one in summary["problems"] or () if "could not be read again" in one]:
        yield f"Scans that stay as they were: {len(unread):,}. {unread[0]}"
    if giveaways := summary["giveaways"]:
        yield giveaways
    if fitted := summary["fitted_on"]:
        yield f"The confidence was fitted on {fitted:,} of these questions. Report the test split instead."
    if summary["threshold"]["source"] == "certified" and any(c["split"] == "calibration" for c in cases):
        yield "The threshold was certified on these same questions, so their risk is no test of it."


def limits(summary: Mapping[str, Any]) -> Iterator[str]:
    """Yield the items of the report's list "What this run cannot show"."""
    yield (
        "How other questions or archives would fare. The intervals cover the choice of these "
        f"{summary['groups']:,} groups of questions, and nothing else."
        + (" With so few groups they are rough." if summary["groups"] < _FEW_GROUPS else "")
    )
    yield (
        "Whether the labels are right. An answer from another document counts as wrong even if it is true, "
        "and a question marked unanswerable may have an answer somewhere."
    )
    if written := summary["model_written"]:
        yield f"How people's questions would fare: {written:,} of these are model-written."
    if summary["source"]:
        yield (
            "Every cause of a failure. Each takes the first cause that fits, and the source comes early in "
            "that order. Clean twins have errors of their own, which hide some of the source's share."
        )
    elif summary["reread"]:
        yield (
            "The source's whole share. A second reading mends only some errors, so twins would find more. "
            "Only the documents behind the questions were read again."
        )
    else:
        yield (
            "How much better scans would help. That takes twins, and the arms clean_reading and clean. "
            "Page images and Tesseract give a lower bound."
        )
    if (whole := "system" in summary["outside"]) and not summary["arms"]["ocr"]["shown_hit"]["n"]:
        yield "What the system read, as it gave no contexts. Under retriever, the gold passage cured it."
    if "declined" in summary["causes"]["undetermined"]["stages"]:
        yield "Whether a reader that declined could have answered: that takes `forced` and `may_decline`."
    if summary["outside"].keys() - {"retriever"}:
        yield "Whether an answer in prose came from the right document: its words alone decide."
        if not summary["repeats"]:
            yield "How much is chance, if the system samples its replies. --repeats measures that."
    if summary["probes"] and summary["judge"]["name"] != "default":
        yield "What this run's judge would make of the probes, which the default judge scores."
    if skipped := [arm for arm in (WHOLE if whole else ARMS) if arm not in summary["arms"]]:
        yield f"What the arms {', '.join(skipped)} would have found. Causes that need them are undetermined."
    if "placebo" not in summary["arms"]:
        yield "How many cures are luck, since the placebo did not run."
    if summary["threshold"]["source"] != "certified":
        yield "That the risk will hold on new questions: the threshold is not certified."
    yield "A threshold for use. Figures at a given risk are in hindsight, on the questions that score it."
    yield (
        "Intent. The cause policy means that a right candidate was withheld, or came when declining was "
        "forbidden. A failure under model shows only that these settings did not bring the answer out."
    )
    if not summary["probes"]:
        yield "Whether answers depend on who asks or how, since no probe was run."
    yield "Whether what the documents say is true."
