"""Where quotes begin and end."""

from reticent.core.answers import MAX_QUOTED
from reticent.core.documents import Span
from reticent.text.sentences import sentences, tokens


def quotable_sentences(text: str) -> list[Span]:
    """Sentences, the overlong ones divided between words."""
    pieces: list[Span] = []
    for sentence in sentences(text):
        first = len(pieces)
        for word in tokens(text[sentence.start : sentence.end]):
            start, end = sentence.start + word.start, sentence.start + word.end
            if len(pieces) > first and end - pieces[-1].start <= MAX_QUOTED:
                pieces[-1] = Span(pieces[-1].start, end)
            else:
                pieces += [Span(at, min(at + MAX_QUOTED, end)) for at in range(start, end, MAX_QUOTED)]
    return pieces
