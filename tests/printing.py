import pypdfium2


def lost_in_print(page, texts):
    """Those that the browser's PDF lacks, or that it draws beyond the edge of the paper."""
    document, printed = pypdfium2.PdfDocument(page.pdf(format="A4")), ""
    for sheet in document:
        layer = sheet.get_textpage()
        assert all(layer.get_rect(at)[2] <= sheet.get_width() - 30 for at in range(layer.count_rects()))
        printed += _letters(layer.get_text_range())
    return [text for text in texts if _letters(text) not in printed]


def _letters(text):
    return "".join(filter(str.isalnum, text)).replace("ﬁ", "fi").replace("ﬂ", "fl").replace("ﬀ", "ff")
