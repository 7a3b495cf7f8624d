"""Plants faults of known cause in real systems, and counts how often the evaluator names that cause.

python -m benchmarks.planted [FOLDER] [--sample N]
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import regex

from reticent.archive import Archive
from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus, load_corpus
from reticent.eval.arms.table import chosen_arms
from reticent.eval.judging.cases import Scorer
from reticent.eval.judging.scores import Case
from reticent.eval.running.experiment import Experiment
from reticent.eval.running.plan import Plan, sampled
from reticent.eval.systems.outside import system_of
from reticent.eval.systems.system import Search, System
from reticent.generation.answering import Reading, refusal
from reticent.records.documents import Passage
from reticent.settings import Settings
from reticent.text.views import fold, words

CONTROL = "Identical twins, no fault"
_GLIMPSE = 30
"""The number of characters of each passage that the crippled reader sees."""
_STEM = 4
_WINDOW = 600
PARTS = "Reticent", "reader", "retriever", "system"


class Planted(NamedTuple):
    """The cases of a run in which a fault of known `cause` was planted in one `part` of a system."""

    part: str
    fault: str
    cause: str
    cases: list[Case]

    @property
    def failed(self) -> list[Case]:
        """The cases that failed. A fault that the system shrugs off leaves no failure to explain."""
        return [case for case in self.cases if case["cause"]]

    @property
    def named(self) -> int:
        """The number of failures to which the evaluator gave the planted cause."""
        return sum(self.cause in (case["cause"], f"{case['cause']}: {case['stage']}") for case in self.failed)


class Fault(NamedTuple):
    """A way to break a system: hide documents from it, cut its passages short, or make it decline."""

    hidden: Mapping[str, set[str]] = {}
    """By question, the documents that search never returns."""
    glimpse: int | None = None
    declines: bool = False


def plant(clean: Corpus, questions: Sequence[Question], settings: Settings, part: str) -> Iterator[Planted]:
    """Run the control without a fault, and then each fault on the questions that the control got right."""
    arms = chosen_arms(None, twins=True, whole=part == "system")

    def run(fault: Fault, corpus: Corpus = clean, at: float = settings.reading.min_confidence) -> list[Case]:
        experiment = Experiment(_system(settings, part, fault), corpus, Plan(arms))
        with experiment.pipeline() as pipeline:
            scorer = Scorer(corpus, experiment.twins[1], experiment.system)
            return [scorer.case(question, pipeline.run(question, arms), at) for question in questions]

    control = run(Fault())
    yield Planted(part, CONTROL, "not source", control)
    questions = [q for q, case in zip(questions, control, strict=True) if case["outcome"] == "right"]
    if part != "reader":
        hidden = {q.question: {gold.document for gold in q.evidence} for q in questions}
        yield Planted(part, "Blinded retriever", "retriever", run(Fault(hidden)))
    if part != "retriever":
        yield Planted(part, "Crippled reader", "model", run(Fault(glimpse=_GLIMPSE)))
        yield Planted(part, "Threshold too high", "policy: threshold", run(Fault(), at=1.0))
    if part in ("Reticent", "reader"):
        yield Planted(part, "Reader that declines", "policy: declined", run(Fault(declines=True)))
    for name, damage in ("Blotted answer", _blotted), ("Garbled search terms", _garbled):
        scans = dict(clean.ocr)
        for question in questions:
            for gold in question.evidence:
                scan = scans[gold.document]
                scans[gold.document] = replace(scan, text=damage(scan.text, question))
        yield Planted(part, name, "source", run(Fault(), replace(clean, ocr=scans)))


class _Faulty(System):
    """Reticent's own system, with a fault planted in its search or its reader."""

    can_force = True

    def __init__(self, settings: Settings, fault: Fault) -> None:
        super().__init__(settings)
        self._fault = fault

    def searcher(self, archive: Archive) -> Search:
        search, hidden = super().searcher(archive), self._fault.hidden
        return lambda asked, k: [p for p in search(asked, k) if p.document not in hidden.get(asked, ())]

    def read(self, question: str, evidence: Sequence[Passage], may_decline: bool = True) -> Reading:
        if size := self._fault.glimpse:
            evidence = [
                replace(p, text=p.text[:size], end=min(p.end, p.start + size), before="", after="")
                for p in evidence
            ]
        if self._fault.declines and may_decline:
            return Reading(refusal(question, "reader_declined"))
        return super().read(question, evidence)


def _system(settings: Settings, part: str, fault: Fault) -> System:
    """Build a system with the fault in Reticent itself, or in an outside reader, retriever or system.

    The outside parts are plain functions. The retriever ranks by shared words, and the reader is Reticent's.
    """
    own = _Faulty(settings, fault)

    def reader(question: str, passages: list[str], may_decline: bool = True) -> dict[str, Any] | None:
        evidence = [Passage(str(at), 1, 0, len(text), text) for at, text in enumerate(passages)]
        found = own.read(question, evidence, may_decline).withheld.candidate
        if found is None:
            return None
        quotes = [citation.quote for citation in found.citations]
        return {"answer": found.answer, "confidence": found.confidence, "quotes": quotes}

    def retriever(documents: list[dict[str, Any]]) -> Callable[[str, int], list[dict[str, str]]]:
        windows = [
            ({"document": document["id"], "text": text}, set(words(text)))
            for document in documents
            for text in regex.findall(
                rf"(?s)\S.{{0,{_WINDOW}}}(?:[.!?](?=\s)|$)|\S.{{0,{_WINDOW}}}", document["text"]
            )
        ]
        counts = Counter(word for _, held in windows for word in held)

        def search(question: str, k: int) -> list[dict[str, str]]:
            asked, hidden = set(words(question)), fault.hidden.get(question, ())
            ranked = sorted(
                windows, key=lambda one: -sum(1 / counts[word] for word in sorted(asked & one[1]))
            )
            return [found for found, _ in ranked if found["document"] not in hidden][:k]

        return search

    def system(documents: list[dict[str, Any]]) -> Callable[[str], dict[str, Any] | None]:
        search, k = retriever(documents), settings.reading.hits
        return lambda question: reader(question, [found["text"] for found in search(question, k)])

    outside: dict[str, Any] = {"reader": reader, "retriever": retriever, "system": system}
    return system_of(settings, **{part: outside[part]}) if part in outside else own


def _blotted(text: str, question: Question) -> str:
    """Ink the answer over wherever it stands in its document."""
    for answer in question.answers:
        text = regex.sub(rf"\b{regex.escape(answer)}\b", lambda found: _inked(found[0]), text)
    start, end = question.evidence[0].start, question.evidence[0].end
    return text[:start] + _inked(text[start:end]) + text[end:]


def _inked(text: str) -> str:
    return regex.sub(r"\w", "#", text)


def _garbled(text: str, question: Question) -> str:
    """Change every other letter of each word that begins like one of the question's, except in the answer."""
    stems = {word[:_STEM] for word in words(question.question) if len(word) >= _STEM}

    def garble(found: "regex.Match[str]") -> str:
        spared = any(found.start() < gold.end and found.end() > gold.start for gold in question.evidence)
        if spared or fold(found[0])[:_STEM] not in stems:
            return found[0]
        return "".join(
            letter if place % 2 else "xqzj"[ord(letter) % 4] for place, letter in enumerate(found[0])
        )

    return regex.sub(r"\w+", garble, text)


def table(results: Sequence[Planted]) -> str:
    lines = [
        "| Planted in | Fault | Planted cause | Questions | Failed | Given that cause | Given another |",
        "|---" * 7 + "|",
    ]
    for result in results:
        others = Counter(
            case["cause"] for case in result.failed if not Planted("", "", result.cause, [case]).named
        )
        named = result.named
        if result.fault == CONTROL:
            named, others = others.total() - others["source"], Counter(source=others["source"])
        rest = ", ".join(f"{count} {cause}" for cause, count in (+others).most_common()) or "none"
        cells = result.part, result.fault, result.cause, len(result.cases), len(result.failed), named, rest
        lines.append(f"| {' | '.join(map(str, cells))} |")
    faults = [result for result in results if result.fault != CONTROL]
    named, failed = sum(result.named for result in faults), sum(len(result.failed) for result in faults)
    lines.append(f"| All | | | | {failed} | {named} ({named / max(failed, 1):.1%}) | {failed - named} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path("reticent/corpora/demo"))
    parser.add_argument(
        "--sample", type=int, default=50, help="answerable questions, outside the train split"
    )
    parser.add_argument("--config", default="default")
    arguments = parser.parse_args()
    text = arguments.folder / "clean.jsonl"
    corpus = load_corpus(text, text, arguments.folder / "questions.jsonl")
    questions = [
        question for question in corpus.questions if question.answerable and question.split != "train"
    ]
    chosen, settings = sampled(questions, arguments.sample, 0), Settings.load(arguments.config)
    print(table([result for part in PARTS for result in plant(corpus, chosen, settings, part)]))


if __name__ == "__main__":
    main()
