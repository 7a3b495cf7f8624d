def test_only_what_a_reader_sees_is_text(deliver):
    page = (
        '<!DOCTYPE html><title>A wreck</title><meta name="DC.date" content="1887"><style>p{}</style>'
        "<nav>Home</nav><p>The b<b>rig</b><script>x=1</script><p hidden>no<p>sank<!-- no --><table><td>a<td>b"
    )
    result = deliver({"page": page})
    assert (result.texts, result.only.title, result.only.date) == (["The brig sank a b"], "A wreck", "1887")


def test_a_declared_encoding_is_used(deliver):
    page = '<html><meta charset="ISO-8859-1"><p>“café”'.encode("cp1252")
    assert deliver({"1.html": page}).only.text == "“café”"


def test_a_wrong_declaration_is_named(deliver):
    page = '<html><meta charset="utf-8"><p>café'.encode("cp1252")
    assert "Correct the declaration" in deliver({"1.html": page}).failure


def test_nesting_too_deep_to_read_fails_rather_than_loses_text(deliver):
    result = deliver({"1.html": "<html>" + "<div>" * 5000 + "deep"})
    assert "1.html" in result.failure
