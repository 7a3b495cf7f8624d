import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pytest

from tests.ingest.samples import alto, issue, pdf, read, tarred, workbook, write, zipped

WRAPPERS = {
    "gz": lambda name, content: gzip.compress(content),
    "bz2": lambda name, content: bz2.compress(content),
    "xz": lambda name, content: lzma.compress(content),
    "zip": lambda name, content: zipped({name: content}),
    "stored.zip": lambda name, content: zipped({name: content}, zipfile.ZIP_STORED),
    "tar": lambda name, content: tarred({name: content}),
    "tar.gz": lambda name, content: tarred({f"./{name}": content}, "w:gz"),
}
CONTENTS = {
    "1.xml": alto("word").encode(),
    "1.pdf": pdf([(50, 100, "word")]),
    "1.csv": b"id,text\n1,word",
    "1.xlsx": workbook([["id", "text"], [1, "word"]]),
}


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("name", CONTENTS)
def test_any_wrapper_goes_around_any_format(deliver, wrapper, name):
    assert deliver({f"{name}.{wrapper}": WRAPPERS[wrapper](name, CONTENTS[name])}).only.text == "word"


def test_a_packed_issue_gives_the_same_documents(deliver):
    assert deliver({"a.tar": tarred({"b.zip": zipped(issue())})}).documents == deliver(issue()).documents


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize("name", ["../out.txt", "a/../../out.txt", r"..\out.txt", "{}/out.txt"])
def test_a_member_cannot_leave_its_package(tmp_path, monkeypatch, pack, name):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    result = read(write(tmp_path / "in", {"p": pack({name.format(tmp_path): "out", "in.txt": "in"})}))
    assert "outside its package" in result.failure
    assert result.texts == ["in"]
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_a_link_in_a_package_is_not_followed(tmp_path):
    link = tarfile.TarInfo("link.txt")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "own.txt")
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as package:
        package.addfile(link)
    result = read(write(tmp_path, {"own.txt": "private", "p.tar": packed.getvalue()}) / "p.tar")
    assert (result.documents, result.statuses["link.txt"]) == ([], "skipped")


@pytest.mark.parametrize("wrapper", ["gz", "zip", "tar.gz"])
def test_what_unpacks_past_the_limit_is_refused(deliver, wrapper):
    files = {f"1.txt.{wrapper}": WRAPPERS[wrapper]("1.txt", b"a " * 1_000_000)}
    assert "max_unpacked_gigabytes" in deliver(files, max_unpacked_gigabytes=0.001).failure


def test_what_packs_too_well_is_refused(deliver):
    assert "max_unpacked_ratio" in deliver({"1.txt.gz": gzip.compress(b"a" * 2**20) * 70}).failure


def test_packages_nest_up_to_the_limit(deliver):
    files = {"1.txt": "word"}
    for _ in range(4):
        files = {"p.zip": zipped(files)}
    assert deliver(files).texts == ["word"]
    assert "max_nesting" in deliver({"p.zip": zipped(files)}).failure


@pytest.mark.parametrize("wrapper", ["gz", "bz2", "zip", "tar.gz"])
def test_a_package_that_was_cut_off_fails_by_name(deliver, wrapper):
    assert (
        f"1.{wrapper}"
        in deliver({f"1.{wrapper}": WRAPPERS[wrapper]("1.xml", CONTENTS["1.xml"])[:-30]}).failure
    )
