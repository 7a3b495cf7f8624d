"""Builds the newspaper benchmark from its source files and the questions that ship with the package."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from pyarrow.parquet import read_table

from reticent.corpora.newspapers.downloads import FOLDER, source_files
from reticent.runtime.errors import UsageError
from reticent.runtime.files import json_lines, write_atomically

_QUESTIONS = "questions", "natural", "wrong-name", "neighbours"
_SHORTEST = 150
"""The fewest characters of clean text in a piece. Shorter ones are headings and scraps."""


@dataclass(frozen=True, slots=True)
class BuiltCorpus:
    """What `build_corpus` wrote: the number of twins, the numbers of questions, and the licences' text."""

    documents: int
    questions: dict[str, int]
    """The number of questions in each file, by the file's name."""
    licences: str


class _Twins(NamedTuple):
    """One document of the benchmark: its details, its OCR text and its clean text."""

    about: dict[str, str]
    ocr: str
    clean: str


def build_corpus(name: str, out: str | Path, *, source: str | Path | None = None) -> BuiltCorpus:
    """Write a public benchmark's `ocr.jsonl`, `clean.jsonl` and question files into `out`.

    The only `name` is "newspapers". Its texts are downloaded and checked against their hashes, unless
    `source` names a folder or a mirror that holds them. A file with other content is never overwritten.
    """
    if name != "newspapers":
        raise UsageError(f'There is no corpus "{name}". Give newspapers, or make one with `reticent twins`.')
    sources, out = source_files(source), Path(out)
    pieces = [one for path in sources if path.endswith(".parquet") for one in _pieces(sources[path])]
    pieces += _articles(sources[path] for path in sources if path.endswith(".csv"))
    # Three pieces of one page share an id, and the first stands.
    by_id = {one.about["id"]: one for one in reversed(pieces)}
    twins = [one for one in pieces if by_id[one.about["id"]] is one and len(one.clean) >= _SHORTEST]
    clean = {one.about["id"]: one.clean for one in twins}
    asked = {f"{name}.jsonl": list(_answered(FOLDER / f"{name}.jsonl", clean)) for name in _QUESTIONS}
    texts = {
        "ocr.jsonl": [one.about | {"text": one.ocr} for one in twins],
        "clean.jsonl": [one.about | {"text": one.clean} for one in twins],
    }
    files = {name: json_lines(rows).encode() for name, rows in (texts | asked).items()}
    licences = (FOLDER / "LICENCES.txt").read_text("utf-8")
    files["LICENCES.txt"] = licences.encode()
    for file, content in files.items():
        if (out / file).exists() and (out / file).read_bytes() != content:
            raise UsageError(f"{out / file} would be overwritten. Choose another folder for the corpus.")
    out.mkdir(parents=True, exist_ok=True)
    for file, content in files.items():
        write_atomically(out / file, content)
    return BuiltCorpus(len(twins), {name: len(rows) for name, rows in asked.items()}, licences)


def _pieces(parquet: bytes) -> Iterator[_Twins]:
    """Yield the twins in a file of HIPE-OCRepair."""
    rows = read_table(io.BytesIO(parquet)).to_pylist()
    for row in sorted(rows, key=itemgetter("document_id", "chunk_idx", "ground_truth")):
        name, collection = row["document_id"], row["dataset"].removesuffix("-combined")
        id = name if collection in ("icdar2017", "impresso-nzz") else f"{collection}_{name}"
        about = {
            "id": id + (f"_c{row['chunk_idx']}" if row["chunk_idx"] else ""),
            "language": row["language"],
        }
        if day := re.match(r"nzz_(\d{4})(\d\d)(\d\d)", name):
            about |= {"date": "-".join(day.groups()), "publication": "Neue Zürcher Zeitung"}
        elif issue := re.match(r"(.+?)-(\d{4}-\d\d-\d\d)-", name):
            about |= {"date": issue[2], "publication": issue[1]}
        elif row["year"]:
            about["date"] = str(row["year"])
        yield _Twins(about | {"collection": collection}, row["ocr_text"], row["ground_truth"])


def _articles(tables: Iterable[bytes]) -> Iterator[_Twins]:
    """Yield the twins in the tables of BLN600, which have a row for each sentence."""
    sentences: dict[str, list[dict[str, str]]] = {}
    for table in tables:
        for row in csv.DictReader(io.StringIO(table.decode(), newline="")):
            sentences.setdefault(row["Sample ID"], []).append(row)
    for id, rows in sorted(sentences.items()):
        about = {"id": f"bln600_{id}", "language": "en", "date": rows[0]["Date"]}
        about |= {"publication": rows[0]["Publication"], "collection": "bln600"}
        yield _Twins(about, *(" ".join(row[side] for row in rows) for side in ("OCR Text", "Ground Truth")))


def _answered(path: Path, clean: Mapping[str, str]) -> Iterator[dict[str, Any]]:
    """Yield a file's questions with the words of their answers.

    The package holds only the offsets, because the words belong to the publishers.
    """
    for row in map(json.loads, path.read_bytes().splitlines()):
        spans = (clean[gold["document"]][gold["start"] : gold["end"]] for gold in row["evidence"])
        # The first set of questions was written with split words joined.
        spans = (re.sub(r"¬\s*", "", span) if path.stem == "questions" else span for span in spans)
        asked = {name: row[name] for name in ("id", "question", "language")}
        yield asked | {"answers": [" ".join(span.split()) for span in spans]} | row
