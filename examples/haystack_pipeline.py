"""A Haystack pipeline, with hybrid retrieval and an extractive reader. It imports nothing of Reticent's.

pip install haystack-ai transformers-haystack sentence-transformers-haystack
reticent evaluate … --system examples/haystack_pipeline.py:system

You can also give its two parts, as `--retriever examples/haystack_pipeline.py:retriever` and
`--reader examples/haystack_pipeline.py:reader`. The evaluator then runs all nine arms, and not only four.
"""

import os
from functools import cache

os.environ.setdefault("HAYSTACK_TELEMETRY_ENABLED", "False")

from haystack import Document, Pipeline
from haystack.components.joiners import DocumentJoiner
from haystack.components.preprocessors import DocumentSplitter
from haystack.components.retrievers.in_memory import InMemoryBM25Retriever, InMemoryEmbeddingRetriever
from haystack.document_stores.in_memory import InMemoryDocumentStore
from haystack_integrations.components.embedders.sentence_transformers import (
    SentenceTransformersDocumentEmbedder,
    SentenceTransformersTextEmbedder,
)
from haystack_integrations.components.readers.transformers import TransformersExtractiveReader

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
READER = "deepset/roberta-base-squad2"
PASSAGES = 5


@cache
def loaded(component, model, **options):
    """Load each model only once, although the evaluator builds the system many times."""
    made = component(model=model, **options)
    made.warm_up()
    return made


def retriever(documents):
    """Index the documents by their words and their embeddings, and return the function that searches."""
    whole = [Document(content=document["text"], meta={"document": document["id"]}) for document in documents]
    pieces = DocumentSplitter(split_by="word", split_length=80, split_overlap=20).run(whole)["documents"]
    embedder = loaded(SentenceTransformersDocumentEmbedder, EMBEDDER, progress_bar=False)
    store = InMemoryDocumentStore()
    store.write_documents(embedder.run(pieces)["documents"])

    pipeline = Pipeline()
    pipeline.add_component("words", InMemoryBM25Retriever(store, top_k=20))
    pipeline.add_component("vectors", InMemoryEmbeddingRetriever(store, top_k=20))
    pipeline.add_component("fusion", DocumentJoiner(join_mode="reciprocal_rank_fusion"))
    pipeline.connect("words", "fusion")
    pipeline.connect("vectors", "fusion")

    def search(question, k):
        vector = loaded(SentenceTransformersTextEmbedder, EMBEDDER, progress_bar=False).run(question)
        given = {"words": {"query": question}, "vectors": {"query_embedding": vector["embedding"]}}
        found = pipeline.run(given)["fusion"]["documents"]
        return [{"document": piece.meta["document"], "text": piece.content} for piece in found[:k]]

    return search


def reader(question, passages):
    """Return the best span of the passages, with the model's score as its confidence."""
    documents = [Document(content=text) for text in passages]
    extractor = loaded(TransformersExtractiveReader, READER, top_k=1, no_answer=False)
    for best in extractor.run(query=question, documents=documents)["answers"]:
        return {"answer": best.data, "confidence": best.score}
    return None


def system(documents):
    """Join the retriever and the reader into a whole system."""
    search = retriever(documents)
    return lambda question: reader(question, [found["text"] for found in search(question, PASSAGES)])
