"""Plants faults of known cause in the real pipeline, and counts how often the evaluator names that cause.

python -m benchmarks.planted [FOLDER] [--sample N]
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import regex

from reticent.core.documents import Passage
from reticent.core.settings import Settings
from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus, load_corpus
from reticent.eval.arms.bench import Bench, open_bench
from reticent.eval.arms.names import ARMS
from reticent.eval.arms.running import Pipeline, answerer
from reticent.eval.cases import Case, Scorer
from reticent.eval.plan import sampled
from reticent.generation.candidates import Candidate, Reader
from reticent.generation.readers.lookup import load_reader
from reticent.text.views import fold, words

CONTROL = "Identical twins, no fault"
_GLIMPSE = 30
"""Characters of each passage that the crippled reader sees."""
_STEM = 4


class Planted(NamedTuple):
    fault: str
    cause: str
    cases: list[Case]

    @property
    def failed(self) -> list[Case]:
        """A fault that the system shrugs off leaves no failure to explain."""
        return [case for case in self.cases if case["cause"]]

    @property
    def named(self) -> int:
        return sum(self.cause in (case["cause"], f"{case['cause']}: {case['stage']}") for case in self.failed)


def plant(clean: Corpus, questions: Sequence[Question], settings: Settings) -> Iterator[Planted]:
    """First the control. Each fault is then planted under the questions that the control got right."""
    threshold, reader = settings.reading.min_confidence, load_reader(settings)

    def run(
        bench: Bench, change: Callable[[Question], Pipeline] | None = None, at: float = threshold
    ) -> list[Case]:
        scorer = Scorer(bench.corpus, bench.aligned, settings.passages.characters)
        return [
            scorer.case(q, (change(q) if change else bench.pipeline).run(q, tuple(ARMS), at))
            for q in questions
        ]

    with open_bench(clean, settings, tuple(ARMS)) as bench:

        def reading_with(faulty: Reader) -> Callable[[Question], Pipeline]:
            pipeline = replace(bench.pipeline, answerer=answerer(settings, faulty))
            return lambda question: pipeline

        control = run(bench)
        yield Planted(CONTROL, "not source", control)
        questions = [q for q, case in zip(questions, control, strict=True) if case["outcome"] == "right"]
        yield Planted("Blinded retriever", "retriever", run(bench, lambda q: _blinded(bench, q)))
        yield Planted("Crippled reader", "model", run(bench, reading_with(_Crippled(reader))))
        yield Planted(
            "Reader that declines", "policy: declined", run(bench, reading_with(_Declining(reader)))
        )
        yield Planted("Threshold too high", "policy: threshold", run(bench, at=1.0))
    for fault, damage in ("Blotted answer", _blotted), ("Garbled search terms", _garbled):
        scans = dict(clean.ocr)
        for question in questions:
            for gold in question.evidence:
                scans[gold.document] = replace(
                    scans[gold.document], text=damage(scans[gold.document].text, question)
                )
        with open_bench(replace(clean, ocr=scans), settings, tuple(ARMS)) as bench:
            yield Planted(fault, "source", run(bench))


def _blotted(text: str, question: Question) -> str:
    """The answer is inked over wherever it stands in its document."""
    for answer in question.answers:
        text = regex.sub(rf"\b{regex.escape(answer)}\b", lambda found: _inked(found[0]), text)
    start, end = question.evidence[0].start, question.evidence[0].end
    return text[:start] + _inked(text[start:end]) + text[end:]


def _inked(text: str) -> str:
    return regex.sub(r"\w", "#", text)


def _garbled(text: str, question: Question) -> str:
    """Every other letter is wrong in each word that begins like one of the question's, but the answer."""
    stems = {word[:_STEM] for word in words(question.question) if len(word) >= _STEM}

    def garble(found: "regex.Match[str]") -> str:
        spared = any(found.start() < gold.end and found.end() > gold.start for gold in question.evidence)
        if spared or fold(found[0])[:_STEM] not in stems:
            return found[0]
        return "".join(
            letter if place % 2 else "xqzj"[ord(letter) % 4] for place, letter in enumerate(found[0])
        )

    return regex.sub(r"\w+", garble, text)


def _blinded(bench: Bench, question: Question) -> Pipeline:
    """Search never returns the gold document, in either text."""
    hidden = {gold.document for gold in question.evidence}
    found = [hit for hit in bench.pipeline.search_ocr(question.question) if hit.document not in hidden]
    return replace(bench.pipeline, search_ocr=lambda _: found, search_clean=lambda _: found)


@dataclass(frozen=True)
class _Crippled:
    reader: Reader

    def read(
        self, question: str, evidence: Sequence[Passage], *, may_decline: bool = True
    ) -> list[Candidate]:
        glimpses = [replace(p, text=p.text[:_GLIMPSE], end=min(p.end, p.start + _GLIMPSE)) for p in evidence]
        return self.reader.read(question, glimpses, may_decline=may_decline)


@dataclass(frozen=True)
class _Declining:
    reader: Reader

    def read(
        self, question: str, evidence: Sequence[Passage], *, may_decline: bool = True
    ) -> list[Candidate]:
        return [] if may_decline else self.reader.read(question, evidence, may_decline=False)


def table(results: Sequence[Planted]) -> str:
    lines = [
        "| Fault | Planted cause | Questions | Failed | Given that cause | Given another |",
        "|---" * 6 + "|",
    ]
    for result in results:
        others = Counter(
            case["cause"] for case in result.failed if not Planted("", result.cause, [case]).named
        )
        named = result.named
        if result.fault == CONTROL:
            named, others = others.total() - others["source"], Counter(source=others["source"])
        rest = ", ".join(f"{count} {cause}" for cause, count in (+others).most_common()) or "none"
        cells = result.fault, result.cause, len(result.cases), len(result.failed), named, rest
        lines.append(f"| {' | '.join(map(str, cells))} |")
    faults = [result for result in results if result.fault != CONTROL]
    named, failed = sum(result.named for result in faults), sum(len(result.failed) for result in faults)
    lines.append(
        f"| All six faults | | | {failed} | {named} ({named / max(failed, 1):.1%}) | {failed - named} |"
    )
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path("../shared/data/scanned/en"))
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
    print(
        table(list(plant(corpus, sampled(questions, arguments.sample, 0), Settings.load(arguments.config))))
    )


if __name__ == "__main__":
    main()
