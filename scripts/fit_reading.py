"""Refits the quoting reader and its confidence: `python -m scripts.fit_reading DATA`.

Three models, each on the output of the one before: which words answer, which passage to answer from, and
whether the answer is right. The later two see each question through a probe that was fitted without its
group, as a new question would be seen. The figures printed are cross-validated in the same way.
"""

import random
import sys
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from reticent import Settings
from reticent.core.answers import Citation, Finding
from reticent.core.documents import Passage
from reticent.corpora.questions import Question
from reticent.eval.scoring import Judge
from reticent.generation import coefficients, word_scores
from reticent.generation.spans import AnswerSpan, finalists, skim, study
from reticent.models.states import read_states
from reticent.text.views import reading_view
from scripts.training import Training, corpora, fit_choice, named, save, table

SETTINGS = Settings()
ENCODER = SETTINGS.reading.encoder, SETTINGS.models.runtime
FOLDS = 5
STRAY = "stray"
REPEATED = 0.4
"""The weight of a stray question, and of one from `scanned`, where most occur in four languages."""
STATE_SCALE = 0.3
"""Shrinks the coefficients of the question's state more than those of the named features."""


class Case(NamedTuple):
    corpus: str
    question: Question
    evidence: tuple[Passage, ...]
    judge: Judge

    @property
    def fold(self) -> int:
        return zlib.crc32(self.question.group.encode()) % FOLDS

    @property
    def weight(self) -> float:
        return REPEATED if self.corpus.startswith(("scanned", STRAY)) else 1

    def is_right(self, span: AnswerSpan) -> bool:
        passage, (start, end) = span.passage, span.answer
        quote = Citation.of(passage, *span.quote)
        finding = Finding(passage.text[start:end], passage.start + start, passage.start + end, 0, (quote,))
        return self.judge.is_right(self.question, finding)


def each(work: Callable[..., Any], *items: Sequence[Any]) -> list[Any]:
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(work, *items))


def searched(corpus: Training, name: str, questions: Sequence[Question]) -> list[Case]:
    found = each(
        lambda question: corpus.archive.search(question.question, SETTINGS.reading.passages), questions
    )
    return [Case(name, q, hits.passages, corpus.judge) for q, hits in zip(questions, found, strict=True)]


def strays(data: Path) -> list[Case]:
    """Questions put to an archive of another collection. The data's own are never wholly off the topic."""
    asked = [(corpus.name.partition("/")[0], q) for corpus in corpora(data) for q in corpus.questions]
    cases = []
    for corpus in corpora(data):
        others = [question for collection, question in asked if not corpus.name.startswith(collection)]
        drawn = random.Random(corpus.name).sample(others, min(len(others), len(corpus.questions) // 7))
        cases += searched(corpus, STRAY, [replace(q, answers=(), evidence=()) for q in drawn])
    return cases


def load_cases(data: Path) -> list[Case]:
    own = [case for corpus in corpora(data) for case in searched(corpus, corpus.name, corpus.questions)]
    return own + strays(data)


def gold_tokens(case: Case) -> tuple[np.ndarray, np.ndarray] | None:
    """The token states of the first hit, and which of them lie in the gold span."""
    hit = next((passage for passage in case.evidence if case.judge.is_hit(case.question, passage)), None)
    if hit is None:
        return None
    view = reading_view(hit.text)
    [states] = read_states(case.question.question, [view.text], *ENCODER)
    gold = np.zeros(len(states.ends), bool)
    for span in case.judge.gold_spans(case.question):
        if span.document == hit.document:
            start, end = view.from_source(span.start - hit.start, span.end - hit.start)
            gold |= (states.ends > start) & (np.append(0, states.ends[:-1]) < end)
    return (states.tokens - states.tokens.mean(axis=0), gold) if gold.any() else None


def choice_weights(examples: Sequence[tuple[Case, Any]], penalty: float, *, each: bool = False) -> np.ndarray:
    """An example is a case, its rows, and which rows are right."""
    cases, pairs = zip(*examples, strict=True)
    choices, right = zip(*pairs, strict=True)
    spread = np.concatenate(choices).std(axis=0) + np.float32(1e-6)
    weights = np.array([case.weight for case in cases])
    return fit_choice([rows / spread for rows in choices], right, penalty, weights, each=each) / spread


def use_probe(fitted: dict[str, Any], examples: Sequence[tuple[Case, Any]]) -> None:
    probe = choice_weights(examples, 25, each=True).round(2)
    fitted |= {
        "pointing": probe.tolist(),
        "witness": (word_scores.witness(*ENCODER) @ probe).round(2).tolist(),
    }


def held_out(
    fitted: dict[str, Any], cases: list[Case], probes: list[Any], work: Callable[[Case], Any]
) -> list[Any]:
    """`work` for each case, which come in the order of their folds, under the probe that has not seen it."""
    results = []
    for fold, probe in enumerate(probes):
        fitted |= probe
        results += each(work, [case for case in cases if case.fold == fold])
    return results


def feature_table(spans: Sequence[AnswerSpan], names: Sequence[str]) -> np.ndarray:
    return np.vstack([table(span.features, names, 1) for span in spans])


def fit_confidence(cases: Sequence[Case], spans: Sequence[AnswerSpan]) -> tuple[dict[str, Any], np.ndarray]:
    """The coefficients, and each span's cross-validated logit."""
    names = sorted({name for span in spans for name in span.features})
    rows = np.hstack([feature_table(spans, names), [span.scores.question_state for span in spans]])
    right = np.array([case.is_right(span) for case, span in zip(cases, spans, strict=True)])
    folds, weights = np.array([case.fold for case in cases]), np.array([case.weight for case in cases])
    centre, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-6
    spread[len(names) :] /= STATE_SCALE
    rows = (rows - centre) / spread

    def model(chosen: np.ndarray) -> LogisticRegression:
        return LogisticRegression(C=0.05, max_iter=1000).fit(rows[chosen], right[chosen], weights[chosen])

    logits = np.zeros(len(rows))
    for fold in range(FOLDS):
        logits[folds == fold] = model(folds != fold).decision_function(rows[folds == fold])
    final = model(folds >= 0)
    slopes = (final.coef_[0] / spread).round(3)
    constant = round(float(final.intercept_[0] - slopes @ centre), 3)
    confidence = named(names, slopes[: len(names)]) | {"constant": constant}
    return {"confidence": confidence, "sufficiency": slopes[len(names) :].tolist()}, logits


def report(cases: Sequence[Case], spans: Sequence[AnswerSpan], logits: np.ndarray) -> None:
    for corpus in sorted({case.corpus for case in cases} - {STRAY}):
        best: dict[str, int] = {}
        for at in np.argsort(-logits):
            if cases[at].corpus == corpus:
                best.setdefault(cases[at].question.id, at)
        order = list(best.values())
        right = np.array([cases[at].is_right(spans[at]) for at in order])
        yields = np.cumsum(right) / sum(cases[at].question.answerable for at in order)
        risks = 1 - np.cumsum(right) / np.arange(1, len(order) + 1)
        at_risk = (f"{yields[risks <= risk].max(initial=0):.2f} at {risk:.0%} risk" for risk in (1, 0.2, 0.1))
        length = np.median([spans[at].answer.end - spans[at].answer.start for at in order])
        area = roc_auc_score(right, logits[order])
        print(f"{corpus}: yield {', '.join(at_risk)}; ROC area {area:.3f}; median length {length:.0f}")


def main(data: Path) -> None:
    cases = sorted(load_cases(data), key=lambda case: case.fold)
    # The reader consults this very table, so each step below runs on what the last one fitted.
    fitted = coefficients.fitted()
    fitted |= {"encoder": ENCODER[0], "choice": {}}
    hits = [(case, pair) for case, pair in zip(cases, each(gold_tokens, cases), strict=True) if pair]
    probes: list[dict[str, Any]] = [{} for _ in range(FOLDS)]
    for fold, probe in enumerate(probes):
        use_probe(probe, [hit for hit in hits if hit[0].fold != fold])

    def skimmed(case: Case) -> list[AnswerSpan]:
        return skim(case.question.question, case.evidence, SETTINGS)

    def studied(case: Case) -> list[AnswerSpan]:
        return [study(case.question.question, span, SETTINGS) for span in finalists(skimmed(case))]

    rough = held_out(fitted, cases, probes, skimmed)
    observed = {name for spans in rough for span in spans for name in span.features}
    names = sorted(name for name in observed if name != "chance" and not name.startswith("asks_"))
    choices = [
        (case, (feature_table(spans, names), np.array(right)))
        for case, spans in zip(cases, rough, strict=True)
        if any(right := [case.is_right(span) for span in spans])
    ]
    fitted["choice"] = named(names, choice_weights(choices, 2))
    close = held_out(fitted, cases, probes, studied)
    owners, spans = zip(
        *((c, span) for c, some in zip(cases, close, strict=True) for span in some), strict=True
    )
    confidence, logits = fit_confidence(owners, spans)
    report(owners, spans, logits)
    use_probe(fitted, hits)
    marks = " ".join(sorted({coefficients.mark(case.question.question) for case in cases}))
    save(coefficients.FILE, fitted | confidence | {"questions": marks})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
