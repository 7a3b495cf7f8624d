"""Whether questions about the wrong person are refused, and how true the reasons for refusing are.

python -m benchmarks.refusals CORPUS

CORPUS is what `reticent corpus newspapers` builds. The demo's questions serve as ones on other topics.
"""

import argparse
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from benchmarks.tables import print_table
from reticent import Answer, Archive, Settings
from reticent.cli.asking import each
from reticent.corpora import demo
from reticent.corpora.noise import add_noise
from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus, load_corpus
from reticent.corpora.working import working_archive
from reticent.eval.arms.twins import passage_of
from reticent.eval.scoring import Judge

Figures = Mapping[str, object]
_FEW_WORDS = 8


def ask_all(corpus: Corpus, archive: Archive) -> dict[str, Answer]:
    answers = each(list(corpus.questions), lambda question: archive.ask(question.question))
    return {question.id: answer for question, answer in answers}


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


def reasons(corpus: Corpus, wrong_names: Corpus, archive: Archive) -> dict[str, Figures]:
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

    near_misses = replace(corpus, questions=[one for one in corpus.questions if not one.answerable])
    kinds = {
        "Near misses": ask_all(near_misses, archive).values(),
        "Wrong names": ask_all(wrong_names, archive).values(),
        "Off the topic": ask_all(demo.load(), archive).values(),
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
    parser.add_argument("corpus", type=Path)
    folder = parser.parse_args().corpus

    def load(name: str) -> Corpus:
        corpus = load_corpus(*(folder / f"{part}.jsonl" for part in ("ocr", "clean", name)))
        return replace(corpus, questions=[one for one in corpus.questions if one.split == "test"])

    corpus, wrong_names = load("natural"), load("wrong-name")
    with working_archive(corpus.ocr.values(), Settings()) as archive:
        print_table({"At the default threshold": wrong_person(wrong_names, load("neighbours"), archive)})
        print_table(reasons(corpus, wrong_names, archive))


if __name__ == "__main__":
    main()
