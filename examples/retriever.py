"""A small retriever for `--retriever`: it cuts documents into pieces, and ranks those with BM25."""

import re

from rank_bm25 import BM25Plus


def words(text):
    return re.findall(r"\w+", text.lower())


def retriever(documents):
    """Index the documents in pieces of up to 50 words, and return the function that searches them."""
    pieces = [
        {"document": document["id"], "text": text}
        for document in documents
        for text in re.findall(r"\S+(?:\s+\S+){0,49}", document["text"])
    ]
    index = BM25Plus([words(piece["text"]) for piece in pieces])

    def search(question, k):
        return index.get_top_n(words(question), pieces, k)

    return search
