"""How well the newspapers' questions are searched and answered, and how true the reasons for refusing are.

python -m benchmarks.newspapers DATA [--split NAME] [--config FILE] [--only PART ...]
"""

import argparse
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from benchmarks.quality import Figures, answer_figures, ask_all, print_table, recall, share
from reticent import Answer, Archive, Settings
from reticent.cli.asking import each
from reticent.corpora.noise import add_noise
from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus, load_corpus
from reticent.corpora.working import working_archive
from reticent.eval.arms.twins import passage_of
from reticent.eval.scoring import Judge, f1

_FEW_WORDS = 8


def natural(corpus: Corpus, archive: Archive, forms: dict[str, str]) -> Figures:
    judge, answers = Judge.of(corpus, "ocr"), ask_all(corpus, archive)
    answerable = [question for question in corpus.questions if question.answerable]
    hits = {q.id: found.passages for q, found in each(answerable, lambda q: archive.search(q.question, 5))}
    figures = {"Recall@5": recall(judge, answerable, hits)} | answer_figures(corpus, answers)
    right = {q.id for q in answerable if (found := answers[q.id].candidate) and judge.is_right(q, found)}
    for language in "en", "de", "fr":
        facts = [q for q in answerable if q.id in right and forms[q.id] == "fact"]
        scores = [
            f1(answers[q.id].candidate.answer, q.answers)
            for q in facts
            if corpus.ocr[q.evidence[0].document].language == language
        ]
        figures[f"F1 of right `fact` answers, `{language}`"] = f"{fmean(scores):.2f} of {len(scores)}"
    for form in sorted(set(forms.values())):
        asked = [question for question in answerable if forms[question.id] == form]
        figures[f"Yield, no threshold, `{form}`"] = share([q.id in right for q in asked], asked)
    return figures


def wrong_person(wrong_names: Corpus, neighbours: Corpus, archive: Archive) -> Figures:
    answered = [answer.status == "answered" for answer in ask_all(wrong_names, archive).values()]
    judge, answers = Judge.of(neighbours, "ocr"), ask_all(neighbours, archive)
    given = [question for question in neighbours.questions if answers[question.id].status == "answered"]
    right = [question for question in given if judge.is_right(question, answers[question.id].candidate)]
    short = sum(len(answers[question.id].answer.split()) <= _FEW_WORDS for question in right)
    return {
        "Wrong names that are answered": f"{sum(answered)} of {len(answered)}",
        "Neighbours: wrong answers": f"{len(given) - len(right)} of {len(given)}",
        "Neighbours: right in a few words": f"{short} of {sum(q.answerable for q in neighbours.questions)}",
    }


def reasons(corpus: Corpus, wrong_names: Corpus, off_topic: Corpus, archive: Archive) -> dict[str, Figures]:
    judge = Judge.of(corpus, "ocr")

    def blotted(question: Question) -> Answer:
        """Its own passage, with half of the letters of the answer misread."""
        id, start, end, _ = judge.gold_spans(question)[0]
        text = corpus.ocr[id].text
        blot = add_noise(text[start:end], 0.5, 0)
        document = replace(corpus.ocr[id], text=text[:start] + blot + text[end:])
        return archive.answer(
            question.question,
            [passage_of(document, max(start - 250, 0), min(start + 350, len(document.text)))],
        )

    answers = ask_all(corpus, archive)
    kinds = {
        "Near misses": [answers[question.id] for question in corpus.questions if not question.answerable],
        "Wrong names": ask_all(wrong_names, archive).values(),
        "Off the topic": ask_all(replace(off_topic, questions=off_topic.questions[::5]), archive).values(),
        "Blotted": [
            answer for _, answer in each([q for q in corpus.questions if judge.legible(q)][::2], blotted)
        ],
    }
    return {
        kind: dict(
            Counter("a name is missing" if one.missing_names else one.reason or one.status for one in some)
        )
        for kind, some in kinds.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--config", default="default")
    parser.add_argument("--int8", action="store_true", help="run the baseline's models in int8, to save time")
    parser.add_argument("--only", nargs="+", default=["natural", "person", "reasons", "first"])
    given = parser.parse_args()

    def load(name: str, folder: str = "newspapers", ocr: str = "ocr") -> Corpus:
        corpus = load_corpus(*(given.data / folder / f"{part}.jsonl" for part in (ocr, "clean", name)))
        return replace(corpus, questions=[one for one in corpus.questions if one.split == given.split])

    corpus, wrong_names = load("natural"), load("wrong-name")
    rows = map(json.loads, (given.data / "newspapers/natural.jsonl").read_text("utf-8").splitlines())
    settings = Settings.load(given.config).changed({"models.runtime": "int8"} if given.int8 else {})
    with working_archive(corpus.ocr.values(), settings) as archive:
        if "natural" in given.only:
            print_table({given.config: natural(corpus, archive, {row["id"]: row["form"] for row in rows})})
        if "person" in given.only:
            print_table({given.config: wrong_person(wrong_names, load("neighbours"), archive)})
        if "reasons" in given.only:
            print_table(reasons(corpus, wrong_names, load("questions", "scanned/en", "ocr-light"), archive))
        if "first" in given.only:
            print_table({given.config: answer_figures(first := load("questions"), ask_all(first, archive))})


if __name__ == "__main__":
    main()
