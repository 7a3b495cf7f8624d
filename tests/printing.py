import pypdfium2

_WRAPPED = r"""() => {
  const found = [], texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    for (const number of texts.currentNode.data.matchAll(/(?<![\w-])[+-]?\d+([.,]\d+)*%?(?!\w)/g)) {
      const range = new Range();
      range.setStart(texts.currentNode, number.index);
      range.setEnd(texts.currentNode, number.index + number[0].length);
      if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) found.push(number[0]);
    }
  }
  return found;
}"""


def lost_in_print(page, texts):
    """Those that the browser's PDF lacks, or that it draws beyond the edge of the paper."""
    document, printed = pypdfium2.PdfDocument(page.pdf(format="A4")), ""
    for sheet in document:
        layer = sheet.get_textpage()
        assert all(layer.get_rect(at)[2] <= sheet.get_width() - 30 for at in range(layer.count_rects()))
        printed += _letters(layer.get_text_range())
    return [text for text in texts if _letters(text) not in printed]


def wrapped_numbers(page):
    """The numbers that stand on more than one line when the page is laid out for A4 paper."""
    size = page.viewport_size
    page.set_viewport_size({"width": 688, "height": 1000})
    page.emulate_media(media="print")
    found = page.evaluate(_WRAPPED)
    page.emulate_media(media="null")
    page.set_viewport_size(size)
    return found


def _letters(text):
    return "".join(filter(str.isalnum, text)).replace("ﬁ", "fi").replace("ﬂ", "fl").replace("ﬀ", "ff")
