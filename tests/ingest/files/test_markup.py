import socket

import pytest

from tests.ingest.samples import ONE_TEXT, alto, read, tei, write


def test_an_outside_entity_is_never_loaded(tmp_path):
    doctype = f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{(tmp_path / "own.txt").as_uri()}">]>'
    write(tmp_path, {"own.txt": "private", "in/1.xml": doctype + tei("<p>&x;</p>")})
    result = read(tmp_path / "in")
    assert result.documents == []
    assert "1.xml" in result.failure
    assert "private" not in result.failure


@pytest.mark.parametrize("suffix", ["alto.xml", "tei.xml", "hocr"])
def test_a_named_dtd_is_not_fetched(deliver, suffix):
    with socket.create_server(("127.0.0.1", 0)) as server:
        doctype = f'<!DOCTYPE x SYSTEM "http://127.0.0.1:{server.getsockname()[1]}/x.dtd">'
        assert deliver({f"1.{suffix}": doctype + ONE_TEXT[suffix]("word")}).texts == ["word"]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_an_entity_from_a_dtd_is_not_dropped_silently(deliver):
    assert (
        "eacute" in deliver({"1.xml": '<!DOCTYPE TEI SYSTEM "tei.dtd">' + tei("<p>caf&eacute;</p>")}).failure
    )


def test_a_files_own_entities_are_read(deliver):
    assert deliver({"1.xml": '<!DOCTYPE TEI [<!ENTITY s "ſ">]>' + tei("<p>&s;o</p>")}).texts == ["ſo"]


def test_entities_that_multiply_are_refused(deliver):
    entities = "".join(f'<!ENTITY e{at + 1} "{f"&e{at};" * 10}">' for at in range(8))
    assert (
        "1.xml" in deliver({"1.xml": f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{entities}]>' + tei("&e8;")}).failure
    )


def test_deep_nesting_is_refused(deliver):
    assert "depth" in deliver({"1.xml": tei("<div>" * 300 + "</div>" * 300)}).failure


@pytest.mark.parametrize("name", ["1.xml", "1.txt", "1"])
def test_broken_xml_fails_by_name_and_line_and_is_never_plain_text(deliver, name):
    result = deliver({name: alto("The ferry")[:-70], "2.txt": "loaded"})
    assert f"{name}, line 3" in result.failure
    assert result.texts == ["loaded"]


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "windows-1252", "UTF-16"])
def test_a_declared_encoding_overrules_the_option(deliver, encoding):
    page = f'<?xml version="1.0" encoding="{encoding}"?>{alto("café")}'.encode(encoding)
    assert deliver({"1.xml": page}, encoding="cp437").texts == ["café"]
