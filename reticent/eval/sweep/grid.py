"""A grid file, checked and multiplied out into cells. `docs/sweeps.md` describes each key."""

import difflib
import itertools
import json
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationError

from reticent.eval.judging.own_judge import OwnJudge, judge_of
from reticent.eval.systems.outside import system_of
from reticent.eval.systems.system import System
from reticent.runtime.errors import UsageError
from reticent.runtime.targets import ROLES
from reticent.settings import Settings, read_toml
from reticent.settings.section import Section

MAX_CELLS = 500
_TEXTS = "ocr", "clean"
_OneOrMore = BeforeValidator(lambda value: value if isinstance(value, list) else [value])


class Source(Section):
    """Where a corpus is."""

    ocr: Path | None = None
    clean: Path | None = None
    questions: Path | None = None
    beir: Path | None = None

    @property
    def named(self) -> str:
        """Each file with its folder, which often is what tells corpora apart."""
        paths = filter(None, (self.ocr, self.clean, self.questions, self.beir))
        return ", ".join(f"{path.resolve().parent.name}/{path.name}" for path in paths)


class _File(Source):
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
    """Its name without the corpus."""
    corpus: str
    system: System
    text: str
    """Which twin is searched and read: `ocr` or `clean`."""
    values: Mapping[str, Any]
    """Its place on each axis of `[grid]`."""


@dataclass(frozen=True, slots=True)
class Grid:
    path: Path
    corpora: Mapping[str, Source]
    cells: tuple[Cell, ...]
    baseline: str
    """The system that the others are compared with, on each corpus."""
    task: str
    split: str | None
    limit: int | None
    cutoffs: tuple[int, ...]
    timed: int
    judge: OwnJudge | None


def read_grid(path: Path, split: str | None = None, **files: str | Path | None) -> Grid:
    """`split`, and the `ocr`, `clean` and `questions` of another corpus, take the place of the grid's own."""
    table = read_toml(path) | ({"split": split} if split else {})
    if given := {name: Path(file).absolute() for name, file in files.items() if file}:
        if not {"ocr", "questions"} <= given.keys():
            raise UsageError("Another corpus needs both its OCR text and its questions. Give the two.")
        table = {
            key: value for key, value in table.items() if key not in {"corpora", *Source.model_fields}
        } | given
    try:
        return _multiplied(path, _File.model_validate(table))
    except ValidationError as error:
        raise UsageError(f"{path}: {' '.join(map(_explain, error.errors()))}") from error
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from error


def _multiplied(path: Path, file: _File) -> Grid:
    corpora = _corpora(file, path.parent)
    axes = _dotted(file.grid)
    if lone := next(
        (key for key, values in axes.items() if not isinstance(values, list) or not values), None
    ):
        raise UsageError(f'[grid] needs a list of values for "{lone}". Put a single value in [settings].')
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
    """The name, system, text and values of each preset and variant, at each point of the grid."""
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
    """What a corpus does not name, it takes from the top of the file."""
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
    """TOML reads `retrieval.depth = 50` as a table, and the same key in quotes as one key."""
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
