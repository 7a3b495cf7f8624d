"""The arms of an evaluation: what each searches, and what it shows the reader."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from reticent.corpora.questions import Question
from reticent.eval.alignment.twin_passages import Twins
from reticent.eval.arms.placebo import placebo
from reticent.records.documents import Passage
from reticent.runtime.errors import UsageError

Text = str
"""Names a version of the text: `ocr`, `clean`, or the arm of a corrected text."""


class Replay(NamedTuple):
    """What an arm makes its evidence from. `found` is the result of its search, and `passages` the most to
    show.
    """

    question: Question
    found: Sequence[Passage]
    twins: Twins
    passages: int
    seed: int

    def gold(self, text: Text) -> list[Passage]:
        """Return the gold passage in that text. An unanswerable question has none."""
        labels = self.question.evidence
        return self.twins.gold_passages(labels[0])[text == "clean"] if labels else []


class Arm(NamedTuple):
    """One way to put a question to the system. `searches` is None in an arm that searches nothing."""

    description: str
    searches: Text | None
    reads: Text
    evidence: Callable[[Replay], Sequence[Passage]]
    may_decline: bool = True


def _as_found(replay: Replay) -> Sequence[Passage]:
    return replay.found


def _clean_twins(replay: Replay) -> Sequence[Passage]:
    return replay.twins.in_clean(replay.found)


def _ocr_twins(replay: Replay) -> Sequence[Passage]:
    return replay.twins.in_ocr(replay.found)


def _gold_first(replay: Replay) -> Sequence[Passage]:
    """Put the gold passage first, in place of any found passage that mostly repeats it."""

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


REREAD = "reread"


class _Arms(dict[str, Arm]):
    """The arms by name. Besides those listed, each corrected text has one, and so has `reread`."""

    def __missing__(self, name: str) -> Arm:
        if name == REREAD:
            return Arm(
                "Searches and reads the text that a second reading of the scans gives.", name, name, _as_found
            )
        if not name.startswith("corrected"):
            raise KeyError(name)
        return Arm("Searches and reads a corrected or rescanned text.", name, name, _as_found)


def corrected_arms(count: int) -> tuple[str, ...]:
    """Name the arms of that many corrected texts."""
    return tuple(f"corrected_{number}" if number > 1 else "corrected" for number in range(1, count + 1))


ARMS = _Arms(
    ocr=Arm("The system as deployed.", "ocr", "ocr", _as_found),
    clean_reading=Arm(
        "Searches the OCR text, and reads the clean twins of what it found.", "ocr", "clean", _clean_twins
    ),
    clean_search=Arm(
        "Searches the clean text, and reads the OCR twins of what it found.", "clean", "ocr", _ocr_twins
    ),
    clean=Arm("Searches and reads the clean text.", "clean", "clean", _as_found),
    gold_added=Arm("As clean, with the gold passage put first.", "clean", "clean", _gold_first),
    forced=Arm(
        "As gold_added, and the reader is told not to decline, if it can be.",
        "clean",
        "clean",
        _gold_first,
        may_decline=False,
    ),
    gold_ocr=Arm("Reads the gold passage alone, in OCR.", None, "ocr", lambda r: r.gold("ocr")),
    gold_clean=Arm("Reads the gold passage alone, clean.", None, "clean", lambda r: r.gold("clean")),
    placebo=Arm(
        "As ocr, with 1% of letters changed away from the answer's sentence.", "ocr", "ocr", _disturbed
    ),
)
NEED_NO_TWIN = tuple(name for name, arm in ARMS.items() if "clean" not in (arm.searches, arm.reads))
GOLD_ALONE = tuple(name for name, arm in ARMS.items() if not arm.searches)
WHOLE = tuple(name for name, arm in ARMS.items() if not arm.searches or arm.evidence is _as_found)
"""The arms that a whole outside system can take, because they need no view inside it."""


def chosen_arms(
    names: Iterable[str] | None, *, twins: bool, whole: bool = False, corrected: int = 0
) -> tuple[str, ...]:
    """Check the arms that the user named, and return all that will run, in the order of `ARMS`.

    Without `names`, every possible arm runs. `ocr` and the arm of each corrected text always do.
    `reread` depends on the corpus, so `Experiment` adds it.
    """
    possible = [name for name in (WHOLE if whole else ARMS) if twins or name in NEED_NO_TWIN]
    wanted = {"ocr", *(possible if names is None else names)}
    wanted -= {*corrected_arms(corrected), REREAD}
    if unknown := sorted(wanted - ARMS.keys()):
        raise UsageError(f'There is no arm "{unknown[0]}". The arms are {", ".join(ARMS)}.')
    if whole and (inside := sorted(wanted.difference(WHOLE))):
        raise UsageError(
            f'The arm "{inside[0]}" needs a view inside the system. Choose from {", ".join(WHOLE)}.'
        )
    if impossible := sorted(wanted.difference(possible)):
        raise UsageError(f'The arm "{impossible[0]}" needs clean twins. Give them, or leave the arm out.')
    return *(name for name in ARMS if name in wanted), *corrected_arms(corrected)
