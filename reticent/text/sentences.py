"""Finds the bounds of sentences and clauses, as far as OCR left any."""

import regex

from reticent.records.documents import Span

_CLOSERS = r"""["'»«”“’)\]]*"""
# A full stop after a number or a short capitalised word is more often "8. Mai" or "Mr." than an end.
_SENTENCE_END = regex.compile(
    rf"(?:(?<!\b(?:\p{{Lu}}\p{{L}}{{0,2}}|\p{{L}}|\d{{1,2}}))\.|[!?…؟।]){_CLOSERS}"
    r"(?:\s+(?=\P{Ll})|(?=[—–-]\s?\p{Lu})|(?<=\p{Ll}{3}\.)(?=\p{Lu}\p{Ll}))"
    r"|[。！？]"
    r"|(?<![\p{Ll},¬⸗-][^\S\n]{0,3})\n[^\S\n]{0,3}\n(?=\s{0,8}\p{Lu})"
)
_CLAUSE_END = regex.compile(rf"[,;:،؛]{_CLOSERS}\s+|[，；：、]|\s[—–]\s|{_SENTENCE_END.pattern}")
_WORD_END = regex.compile(r"\s+")


def sentences(text: str) -> list[Span]:
    """Return the span of each sentence, without the spaces around it."""
    return _split(text, _SENTENCE_END)


def clauses(text: str) -> list[Span]:
    """Return the spans between commas, colons, semicolons, dashes and the ends of sentences."""
    return _split(text, _CLAUSE_END)


def tokens(text: str) -> list[Span]:
    """Return the span of each stretch between spaces, punctuation included."""
    return _split(text, _WORD_END)


def _split(text: str, ends: "regex.Pattern[str]") -> list[Span]:
    spans = []
    start = 0
    for end in [*(found.end() for found in ends.finditer(text)), len(text)]:
        piece = text[start:end]
        if trimmed := piece.strip():
            first = end - len(piece.lstrip())
            spans.append(Span(first, first + len(trimmed)))
        start = end
    return spans
