"""The arms: what each searches, and what it shows the reader."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from reticent.corpora.questions import Question
from reticent.eval.alignment.twin_passages import Twins
from reticent.eval.arms.placebo import placebo
from reticent.records.documents import Passage
from reticent.runtime.errors import UsageError

Text = str
"""`ocr`, `clean`, or the name of a corrected text's arm."""


class Replay(NamedTuple):
    """What an arm makes its evidence from."""

    question: Question
    found: Sequence[Passage]
    """By the search that the arm names."""
    twins: Twins
    passages: int
    seed: int

    def gold(self, text: Text) -> list[Passage]:
        labels = self.question.evidence
        return self.twins.gold_passages(labels[0])[text == "clean"] if labels else []


class Arm(NamedTuple):
    description: str
    searches: Text | None
    reads: Text
    evidence: Callable[[Replay], Sequence[Passage]]
    may_decline: bool


def _as_found(replay: Replay) -> Sequence[Passage]:
    return replay.found


def _gold_first(replay: Replay) -> Sequence[Passage]:
    def repeats(part: Passage, gold: Passage) -> bool:
        shared = min(part.end, gold.end) - max(part.start, gold.start)
        return part.document == gold.document and shared > len(part.text) / 2

    gold = replay.gold("clean")
    rest = [part for part in replay.found if not any(repeats(part, one) for one in gold)]
    return [*gold, *rest][: replay.passages]


def _disturbed(replay: Replay) -> Sequence[Passage]:
    def changed(passage: Passage) -> Passage:
        labels = (gold for gold in replay.question.evidence if gold.document == passage.document)
        return placebo(
            passage, [span for gold in labels for span in replay.twins.gold_in_ocr(gold)], replay.seed
        )

    return [changed(passage) for passage in replay.found]


class _Arms(dict[str, Arm]):
    """Besides those listed, each corrected text has an arm of its own name."""

    def __missing__(self, name: str) -> Arm:
        if not is_corrected(name):
            raise KeyError(name)
        return Arm("Searches and reads a corrected or rescanned text.", name, name, _as_found, True)


def is_corrected(arm: str) -> bool:
    return arm.startswith("corrected")


def corrected_arms(count: int) -> tuple[str, ...]:
    return tuple(f"corrected_{number}" if number > 1 else "corrected" for number in range(1, count + 1))


ARMS = _Arms()
ARMS |= {
    "ocr": Arm("The system as deployed.", "ocr", "ocr", _as_found, True),
    "clean_reading": Arm(
        "Searches the OCR text, and reads the clean twins of what it found.",
        *("ocr", "clean", lambda replay: replay.twins.in_clean(replay.found), True),
    ),
    "clean_search": Arm(
        "Searches the clean text, and reads the OCR twins of what it found.",
        *("clean", "ocr", lambda replay: replay.twins.in_ocr(replay.found), True),
    ),
    "clean": Arm("Searches and reads the clean text.", "clean", "clean", _as_found, True),
    "gold_added": Arm("As clean, with the gold passage put first.", "clean", "clean", _gold_first, True),
    "forced": Arm(
        "As gold_added, and the reader is told not to decline, if it can be.",
        "clean",
        "clean",
        _gold_first,
        False,
    ),
    "gold_ocr": Arm("Reads the gold passage alone, in OCR.", None, "ocr", lambda r: r.gold("ocr"), True),
    "gold_clean": Arm("Reads the gold passage alone, clean.", None, "clean", lambda r: r.gold("clean"), True),
    "placebo": Arm(
        "As ocr, with 1% of letters changed away from the answer's sentence.", "ocr", "ocr", _disturbed, True
    ),
}
NEED_NO_TWIN = tuple(name for name, arm in ARMS.items() if "clean" not in (arm.searches, arm.reads))
GOLD_ALONE = tuple(name for name, arm in ARMS.items() if not arm.searches)
WHOLE = tuple(name for name, arm in ARMS.items() if not arm.searches or arm.evidence is _as_found)
"""Those that need no view inside a system."""


def chosen_arms(
    names: Iterable[str] | None, *, twins: bool, whole: bool = False, corrected: int = 0
) -> tuple[str, ...]:
    """`ocr` always runs, as every other arm is compared with it. So does each corrected text's."""
    possible = [name for name in (WHOLE if whole else ARMS) if twins or name in NEED_NO_TWIN]
    wanted = {"ocr", *(possible if names is None else names)}
    wanted -= set(corrected_arms(corrected))
    if unknown := sorted(wanted - ARMS.keys()):
        raise UsageError(f'There is no arm "{unknown[0]}". The arms are {", ".join(ARMS)}.')
    if whole and (inside := sorted(wanted.difference(WHOLE))):
        raise UsageError(
            f'The arm "{inside[0]}" needs a view inside the system. Choose from {", ".join(WHOLE)}.'
        )
    if impossible := sorted(wanted.difference(possible)):
        raise UsageError(f'The arm "{impossible[0]}" needs clean twins. Give them, or leave the arm out.')
    return *(name for name in ARMS if name in wanted), *corrected_arms(corrected)
