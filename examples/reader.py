"""A small reader for `--reader`: it answers with the sentence that shares most words with the question."""

import re


def reader(question, passages):
    """Return a reply whose confidence is the share of the question's words found, or None to refuse."""
    asked = set(re.findall(r"\w{4,}", question.lower()))
    sentences = [sentence for passage in passages for sentence in re.split(r"(?<=[.!?])\s+", passage)]
    shared, best = max(
        ((sum(word in one.lower() for word in asked), one) for one in sentences), default=(0, "")
    )
    return {"answer": best, "confidence": shared / len(asked), "quotes": [best]} if shared else None
