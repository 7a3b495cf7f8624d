"""The arms, and which of them a run takes."""

from collections.abc import Iterable

from reticent.core.errors import UsageError

ARMS = {
    "ocr": "The system as deployed.",
    "clean_reading": "Searches the OCR text, and reads the clean twins of what it found.",
    "clean_search": "Searches the clean text, and reads the OCR twins of what it found.",
    "clean": "Searches and reads the clean text.",
    "gold_added": "As clean, with the gold passage put first.",
    "forced": "As gold_added, and the reader may not decline.",
    "gold_ocr": "Reads the gold passage alone, in OCR.",
    "gold_clean": "Reads the gold passage alone, clean.",
    "placebo": "As ocr, with 1% of letters changed away from the answer's sentence.",
}
READ_OCR = ("ocr", "clean_search", "gold_ocr", "placebo")
SEARCH_CLEAN = ("clean_search", "clean", "gold_added", "forced")
NEED_NO_TWIN = ("ocr", "gold_ocr", "placebo")
GOLD_ALONE = ("gold_ocr", "gold_clean")


def chosen_arms(names: Iterable[str] | None, *, twins: bool) -> tuple[str, ...]:
    """`ocr` always runs: every other arm is compared with it."""
    possible = tuple(ARMS) if twins else NEED_NO_TWIN
    wanted = {"ocr", *(possible if names is None else names)}
    if unknown := sorted(wanted - ARMS.keys()):
        raise UsageError(f'There is no arm "{unknown[0]}". The arms are {", ".join(ARMS)}.')
    if impossible := sorted(wanted.difference(possible)):
        raise UsageError(f'The arm "{impossible[0]}" needs clean twins. Give them, or leave the arm out.')
    return tuple(name for name in ARMS if name in wanted)
