"""Reads a grid file, multiplies it out into cells, and loads its corpora. `docs/sweeps.md` has each key."""

import difflib
import itertools
import json
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationError

from reticent.corpora.layouts.beir import load_beir
from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus, load_corpus
from reticent.eval.judging.own_judge import OwnJudge, judge_of
from reticent.eval.running.plan import Plan, sampled
from reticent.eval.systems.outside import system_of
from reticent.eval.systems.system import System
from reticent.records.evidence import MAX_QUESTION
from reticent.runtime.errors import InputError, UsageError
from reticent.runtime.targets import ROLES
from reticent.settings import Settings, read_toml
from reticent.settings.section import Section

MAX_CELLS = 500
_ANSWER_MEASURES = "yield", "risk", "coverage", "net_score", "yield_no_threshold", "ungrounded"
_TEXTS = "ocr", "clean"
_OneOrMore = BeforeValidator(lambda value: value if isinstance(value, list) else [value])


class Source(Section):
    """The files of one corpus."""

    ocr: Path | None = None
    clean: Path | None = None
    questions: Path | None = None
    beir: Path | None = None

    @property
    def named(self) -> str:
        """Its files for the report, each with its folder, which is often what tells corpora apart."""
        paths = filter(None, (self.ocr, self.clean, self.questions, self.beir))
        return ", ".join(f"{path.resolve().parent.name}/{path.name}" for path in paths)


class _File(Source):
    """A grid file as it is written."""

    corpora: dict[str, Source] = Field(default_factory=dict)
    split: str | None = None
    limit: int | None = Field(None, ge=1)
    task: Literal["search", "ask"] = "search"
    k: Annotated[list[Annotated[int, Field(ge=1, le=1000)]], _OneOrMore] = Field([1, 5, 10, 20])
    timed: int = Field(30, ge=0)
    presets: Annotated[list[str], _OneOrMore] = Field(["default"], min_length=1)
    baseline: str | None = None
    judge: str | None = None
    settings: dict[str, Any] = Field(default_factory=dict)
    variants: dict[str, dict[str, Any]] = Field(default_factory=dict)
    grid: dict[str, Any] = Field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Cell:
    """One system on one corpus."""

    name: str
    variant: str
    """The cell's name without its corpus."""
    corpus: str
    system: System
    text: str
    """Which twin is searched and read: `ocr` or `clean`."""
    values: Mapping[str, Any]
    """The cell's value on each axis of `[grid]`."""


@dataclass(frozen=True, slots=True)
class Grid:
    """A grid file that has been checked and multiplied out."""

    path: Path
    corpora: Mapping[str, Source]
    cells: tuple[Cell, ...]
    baseline: str
    """The variant that the others are compared with, on each corpus."""
    task: str
    split: str | None
    limit: int | None
    cutoffs: tuple[int, ...]
    timed: int
    judge: OwnJudge | None

    @property
    def asks(self) -> bool:
        """Whether the cells answer the questions, and do not only search."""
        return self.task == "ask"

    @property
    def search_measures(self) -> list[str]:
        return [*(f"recall@{k}" for k in self.cutoffs), "mrr", "ndcg@10"]

    @property
    def measures(self) -> list[str]:
        """The measures on which cells are compared."""
        return [*self.search_measures, *(_ANSWER_MEASURES if self.asks else ())]


def read_grid(path: Path, split: str | None = None, **files: str | Path | None) -> Grid:
    """Read a grid file. `split`, and the `ocr`, `clean` and `questions` in `files`, replace its own."""
    table = read_toml(path) | ({"split": split} if split else {})
    if given := {name: Path(file).absolute() for name, file in files.items() if file}:
        if not {"ocr", "questions"} <= given.keys():
            raise UsageError("Another corpus needs both its OCR text and its questions. Give the two.")
        replaced = {"corpora", *Source.model_fields}
        table = {key: value for key, value in table.items() if key not in replaced} | given
    try:
        return _multiplied(path, _File.model_validate(table))
    except ValidationError as error:
        raise UsageError(f"{path}: {' '.join(map(_explain, error.errors()))}") from error
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from error


def _multiplied(path: Path, file: _File) -> Grid:
    """Make a cell for each system on each corpus, and check that every one can run."""
    corpora = _corpora(file, path.parent)
    axes = _dotted(file.grid)
    for key, values in axes.items():
        if not isinstance(values, list) or not values:
            raise UsageError(f'[grid] needs a list of values for "{key}". Put a single value in [settings].')
    size = (len(file.presets) + len(file.variants)) * math.prod(map(len, axes.values())) * len(corpora)
    if size > MAX_CELLS:
        raise UsageError(f"it has {size:,} cells, and the limit is {MAX_CELLS}. Split it into several grids.")
    systems = list(_systems(file, axes, path.parent))
    names = [name for name, *_ in systems]
    if repeated := next((name for name, count in Counter(names).items() if count > 1), None):
        raise UsageError(f'two cells would be named "{repeated}". Remove or rename one.')
    if file.baseline is not None and file.baseline not in names:
        nearest = difflib.get_close_matches(file.baseline, names, 1, 0)[0]
        raise UsageError(
            f'no cell is named "{file.baseline}", so it cannot be the baseline. Is it "{nearest}"?'
        )
    cells = tuple(
        Cell(f"{name}, {corpus}" if len(corpora) > 1 else name, name, corpus, *rest)
        for corpus in corpora
        for name, *rest in systems
    )
    for cell in cells:
        if cell.text == "clean" and not corpora[cell.corpus].clean:
            raise UsageError(f'"{cell.name}" reads the clean text, and its corpus has none. Give "clean".')
        if file.task == "search" and cell.system.outside.keys() - {"retriever"}:
            raise UsageError(
                f'"{cell.name}" has a reader or whole system, which only answers. Set task = "ask".'
            )
        if file.task == "ask" and corpora[cell.corpus].beir:
            raise UsageError('a BEIR folder holds no answers to score. Set task = "search".')
    split, cutoffs = file.split and file.split.strip().lower(), tuple(sorted({*file.k, 5, 10}))
    baseline, judge = file.baseline or names[0], judge_of(file.judge, cells[0].system.settings, path.parent)
    return Grid(path, corpora, cells, baseline, file.task, split, file.limit, cutoffs, file.timed, judge)


def _systems(file: _File, axes: Mapping[str, list[Any]], folder: Path) -> Iterator[tuple[Any, ...]]:
    """Yield the name, system, text and axis values of each preset and variant, at each point of the grid."""
    starts = [(Path(preset).name.removesuffix(".toml"), {"preset": preset}) for preset in file.presets]
    for name, own in [*starts, *file.variants.items()]:
        for point in itertools.product(*axes.values()):
            values = dict(zip(axes, point, strict=True))
            label = ", ".join([name, *(f"{key}={_shown(value)}" for key, value in values.items())])
            changes = _dotted(file.settings) | _dotted(own) | values
            preset, text = str(changes.pop("preset", file.presets[0])), changes.pop("text", "ocr")
            given = {role: str(changes.pop(role, "reticent")) for role in ROLES}
            if misplaced := changes.keys() & _File.model_fields.keys():
                raise UsageError(_misplaced(min(misplaced)))
            if text not in _TEXTS:
                raise UsageError(f'in "{label}", text is {text!r}. Give "ocr" or "clean".')
            try:
                settings = Settings.load(folder / preset if preset.endswith(".toml") else preset)
                outside = {role: target for role, target in given.items() if target != "reticent"}
                system = system_of(settings.changed(changes), folder, **outside)
            except UsageError as error:
                raise UsageError(f'in "{label}", {error}') from error
            yield label, system, text, values


def _corpora(file: _File, folder: Path) -> dict[str, Source]:
    """Resolve and check each corpus's paths. One that it does not give comes from the top of the file."""
    corpora = {}
    for name, own in (file.corpora or {"corpus": Source()}).items():
        given = {key: getattr(own, key) or getattr(file, key) for key in Source.model_fields}
        paths = {key: folder / path.expanduser() for key, path in given.items() if path}
        where = f"[corpora.{name}]" if file.corpora else "it"
        if paths.keys() not in ({"beir"}, {"ocr", "questions"}, {"ocr", "clean", "questions"}):
            raise UsageError(
                f'{where} must name "ocr" and "questions" (and "clean", if any), or only "beir".'
            )
        for key, path in paths.items():
            if not path.exists():
                raise UsageError(
                    f'"{key}" names {path}, which does not exist. Give a path from the grid\'s folder.'
                )
        corpora[name] = Source(**paths)
    return corpora


def _dotted(table: Mapping[str, Any]) -> dict[str, Any]:
    """Flatten a table to dotted keys. TOML reads `retrieval.depth` as a table, but in quotes as one key."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, dict) and "." not in key:
            flat |= {f"{key}.{name}": inner for name, inner in value.items()}
        else:
            flat[key] = value
    return flat


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=str, ensure_ascii=False)


def _misplaced(key: str) -> str:
    return f'"{key}" belongs at the top of the file, above every table. Move it there.'


def _explain(problem: Mapping[str, Any]) -> str:
    """Put one of pydantic's errors into words, with the likely remedy."""
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] != "extra_forbidden":
        return f"{key} = {problem['input']!r}: {problem['msg']}."
    last = str(problem["loc"][-1])
    if len(problem["loc"]) > 1 and last in _File.model_fields:
        return _misplaced(last)
    if last.partition(".")[0] in {*Settings.model_fields, *ROLES}:
        return f'"{key}" is a setting. Put it under [settings], [grid] or [variants].'
    known = (Source if len(problem["loc"]) > 1 else _File).model_fields
    return (
        f'there is no key "{key}". Did you mean "{difflib.get_close_matches(last.lower(), known, 1, 0)[0]}"?'
    )


def load_corpora(grid: Grid) -> dict[str, Corpus]:
    """Load each corpus of the grid, with only the questions that the grid runs."""
    corpora = {}
    for name, source in grid.corpora.items():
        if source.ocr and source.questions:
            corpus = load_corpus(source.ocr, source.clean, source.questions, grid.cells[0].system.settings)
        else:
            assert source.beir
            corpus = load_beir(source.beir, grid.split or "test")
        corpora[name] = replace(corpus, questions=_chosen(corpus, grid, str(source.questions or source.beir)))
    return corpora


def _chosen(corpus: Corpus, grid: Grid, file: str) -> list[Question]:
    """Apply the grid's split and limit. A grid that only searches takes only answerable questions."""
    try:
        questions = Plan(split=grid.split or None).to_evaluate(corpus.questions)
    except UsageError as error:
        raise UsageError(f"{grid.path}: in {file}: {error}") from error
    findable = [question for question in questions if question.evidence or question.id in corpus.grades]
    if not findable:
        raise InputError(f"No question chosen from {file} has an answer to find. Give answers and evidence.")
    questions = sampled(questions if grid.asks else findable, grid.limit, 0)
    if long := next((question for question in questions if len(question.question) > MAX_QUESTION), None):
        raise InputError(f'{long.place}: question "{long.id}" is over {MAX_QUESTION} characters. Shorten it.')
    return questions
