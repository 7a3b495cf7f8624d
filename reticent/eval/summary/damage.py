"""Says how well the twins align, and which passages are most worth correcting."""

from collections.abc import Mapping, Sequence
from typing import Any

from reticent.corpora.twins import Corpus
from reticent.eval.alignment.twin_documents import Aligned
from reticent.eval.judging.scores import Case

_POOR = 0.2
"""A pair is listed as poorly aligned where one side lacks this share of the text."""


def alignment(corpus: Corpus, aligned: Mapping[str, Aligned]) -> dict[str, Any]:
    """Sum up the alignment of a corpus, and list the documents that lack a twin or fit it poorly."""
    characters = sum(pair.clean_characters for pair in aligned.values())
    errors = sum(pair.error_rate * max(pair.clean_characters, 1) for pair in aligned.values())
    return {
        "pairs": len(aligned),
        "error_rate": errors / characters if characters else None,
        "clean_characters": characters,
        "only_in_clean": sum(pair.only_in_clean for pair in aligned.values()),
        "only_in_ocr": sum(pair.only_in_ocr for pair in aligned.values()),
        "without_clean": sorted(corpus.ocr.keys() - corpus.clean.keys()) if corpus.clean else [],
        "without_ocr": sorted(corpus.clean.keys() - corpus.ocr.keys()),
        "poor": [
            id
            for id, pair in sorted(aligned.items())
            if max(pair.only_in_clean, pair.only_in_ocr) > _POOR * pair.clean_characters
        ],
    }


def worth_correcting(cases: Sequence[Case]) -> list[dict[str, Any]]:
    """Rank the gold passages of failed questions by their damage, summed over those questions.

    Damage is 1 where the answer is not legible, and otherwise the passage's share of garbled words.
    """
    passages: dict[tuple[str, int, int], dict[str, Any]] = {}
    for case in cases:
        for gold in case["passages"]:
            if gold["role"] != "gold" or gold["start"] is None or case["cause"] in (None, "error"):
                continue
            row = passages.setdefault(
                (gold["document"], gold["start"], gold["end"]),
                {name: gold[name] for name in ("document", "start", "end", "quality")}
                | {"priority": 0.0, "illegible_answers": 0, "questions": [], "text": gold["ocr"]},
            )
            row["priority"] += 1 - gold["quality"] if case["legible"] else 1
            row["illegible_answers"] += not case["legible"]
            row["questions"].append(case["id"])
    return sorted((row for row in passages.values() if row["priority"]), key=lambda row: -row["priority"])
