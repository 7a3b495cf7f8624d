"""A whole system for `--system`, which answers in prose.

BM25 finds an article, and a template stands in for a language model.
"""

import re

from rank_bm25 import BM25Plus


def stems(text):
    """Return the first five letters of each longer word, as a crude stemmer for any language."""
    return [word[:5] for word in re.findall(r"\w{4,}", text.lower())]


def system(documents):
    """Index one version of the text, and return the function that answers questions from it."""
    texts = [" ".join(document["text"].split()) for document in documents]
    index = BM25Plus([stems(text) for text in texts])

    def ask(question):
        asked = set(stems(question))
        contexts = index.get_top_n(sorted(asked), texts, 1)
        sentences = re.split(r"(?<=\w{4}[.!?]) ", contexts[0])
        # The first sentence holds the headline, which shares many words and answers little.
        best = max(sentences[1:] or sentences, key=lambda sentence: len(asked & set(stems(sentence))))
        confidence = len(asked & set(stems(best))) / max(len(asked), 1)
        if not confidence:
            return {"answer": "I am sorry, but the newspapers do not say.", "contexts": contexts}
        reply = f"According to the newspaper: {best} [1]"
        return {"answer": reply, "confidence": confidence, "quotes": [best], "contexts": contexts}

    return ask
