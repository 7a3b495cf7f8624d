"""The demo: evaluates the corpus that ships with the package, and picks a case of each kind to show."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reticent.corpora import demo
from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus
from reticent.eval.judging.judge import Judge
from reticent.eval.runs.evaluation import Evaluation, evaluate
from reticent.eval.systems.recording import Recording, playing
from reticent.ingest.rereading.running import RereadReport
from reticent.models import tesseract
from reticent.models.preparing import prepare
from reticent.records.answers import Answer
from reticent.runtime.errors import UsageError
from reticent.settings import Settings, given_settings

SCENES = "An answer", "An answer across languages", "A rightful refusal", "A refusal that clean text cures"
_PROBED, _TRIED = 6, 10
_MARK = ".reticent-demo"


@dataclass(frozen=True, slots=True)
class Scene:
    """A question of the demo, with the answer that it got."""

    question: Question
    answer: Answer
    cured: Answer | None = None
    """What the same pipeline answered on the clean twins."""


@dataclass(frozen=True, slots=True)
class Demo:
    """The result of `run_demo`: its archive's folder, its evaluation, and the questions that it shows."""

    archive: Path
    evaluation: Evaluation
    scenes: Mapping[str, Scene | None]
    """The scenes by title. A scene is None if no question turned out that way."""


def run_demo(
    out: str | Path,
    settings: Settings | str | Path | None = None,
    *,
    meanwhile: Callable[[Scene], None] | None = None,
    reread: Callable[[RereadReport | None, Scene | None], None] | None = None,
) -> Demo:
    """Leave an archive in `out/archive` and the evaluator's run in `out/run`.

    Before the evaluation begins, `meanwhile` is given the archive's first answer. Then its scans are read
    again, and `reread` is given the report and the new answer. Without Tesseract, both are None.
    """
    settings = given_settings(settings)
    archive, run = _claim(Path(out))
    prepare(settings)
    with demo.build_archive(archive, settings) as opened:
        asked = (Scene(one, opened.ask(one.question)) for one in demo.load().questions[:_TRIED])
        first = next((scene for scene in asked if scene.answer.status == "answered"), None)
        if meanwhile and first:
            meanwhile(first)
        report = opened.reread() if tesseract.is_installed() else None
        if reread:
            again = Scene(first.question, opened.ask(first.question.question)) if first and report else None
            reread(report, again)
    evaluation = evaluate(
        *(demo.OCR, demo.CLEAN, demo.QUESTIONS, run),
        settings=settings,
        probes=["all"],
        probe_questions=_PROBED,
        overwrite=True,
    )
    return Demo(archive, evaluation, scenes(evaluation.cases, demo.load()))


def replay_demo(out: str | Path) -> list[tuple[Scene, bool]]:
    """Put each question to a capable model's recorded replies, and say of each whether it went well."""
    corpus = demo.load()
    judge = Judge.of(corpus, "ocr")
    with (
        playing(Recording(demo.RECORDING), Settings()) as settings,
        demo.build_archive(_claim(Path(out))[0], settings) as archive,
    ):
        asked = [Scene(question, archive.ask(question.question)) for question in corpus.questions]

    def went_well(question: Question, answer: Answer) -> bool:
        if answer.status == "answered" and answer.candidate:
            return judge.is_right(question, answer.candidate)
        return answer.status == "refused" and not question.answerable

    return [(scene, went_well(scene.question, scene.answer)) for scene in asked]


def _claim(out: Path) -> tuple[Path, Path]:
    """Fiction must never be added to a real archive, nor a real run be replaced."""
    if out.is_file():
        raise UsageError(f"{out} is a file. Give a folder for the demo.")
    folders = out / "archive", out / "run"
    if not (out / _MARK).exists() and (taken := next(filter(Path.exists, folders), None)):
        raise UsageError(f"{taken} is not the demo's, and would be changed. Give another folder.")
    out.mkdir(parents=True, exist_ok=True)
    (out / _MARK).touch()
    return folders


def scenes(cases: Iterable[Mapping[str, Any]], corpus: Corpus) -> dict[str, Scene | None]:
    """Pick a question for each scene, preferring one that is asked in English, and then the first."""
    questions = {question.id: question for question in corpus.questions}
    clean = {id: twin.text for id, twin in corpus.clean.items()}
    on_ocr, on_clean = Judge({id: scan.text for id, scan in corpus.ocr.items()}, clean), Judge(clean, clean)

    def order(case: Mapping[str, Any]) -> tuple[bool, ...]:
        question = questions[case["id"]]
        # Damage that a reader of the demo can see is in the answer itself.
        unseen = case["outcome"] == "refused" and on_ocr.legible(question)
        return unseen, question.language != "en"

    found: dict[str, Scene] = {}
    for case in sorted(cases, key=order):
        question, answer = questions[case["id"]], Answer.from_json(case["arms"]["ocr"])
        if case["outcome"] == "right":
            across = question.language != answer.citations[0].language
            found.setdefault(SCENES[1 if across else 0], Scene(question, answer))
        elif case["outcome"] == "rightly_refused":
            found.setdefault(SCENES[2], Scene(question, answer))
        elif case["outcome"] == "refused" and case["cause"] == "source":
            cured = Answer.from_json(case["arms"]["clean"])
            if (
                cured.status == "answered"
                and cured.candidate
                and on_clean.is_right(question, cured.candidate)
            ):
                found.setdefault(SCENES[3], Scene(question, answer, cured))
    return {title: found.get(title) for title in SCENES}
