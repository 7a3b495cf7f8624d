"""Fits the part of the head that tells which words of a question are names."""

import random
from collections.abc import Iterator

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression

from reticent.text.language import may_be_in
from reticent.text.views import WORD, fold
from scripts.reading import newspapers
from scripts.reading.learner import Learner


def labelled(item: newspapers.Item, rng: random.Random) -> Iterator[tuple[str, set[str]]]:
    """Yield each question, at times also in lower case, with those of its words that belong to names."""
    printed = {fold(word) for word in WORD.findall(item.text) if word[0].islower()}
    for asked in item.questions:
        names = {
            fold(word)
            for name in asked.names
            for word in WORD.findall(name)
            if word[0].isupper() or fold(word) not in printed
        }
        typed = WORD.findall(asked.question)[1:]
        # Outside German, where nouns have them, a capital marks the places that `names` leaves out.
        if not may_be_in(asked.question, "de"):
            names |= {fold(word) for word in typed if word[0].isupper()}
        yield asked.question, names
        if rng.random() < 0.3:
            yield asked.question.lower().rstrip("? "), names


@torch.no_grad()
def fit_names(learner: Learner, rng: random.Random) -> None:
    """Fit a logistic regression on the states of the questions' tokens, and put it in the head."""
    rows, labels, held_out = [], [], []
    for number, item in enumerate(newspapers.items()):
        for question, names in labelled(item, rng):
            encoding = learner.tokenizer.encode(question, "")
            [states] = learner.encoder([torch.tensor(encoding.ids)])
            for word in WORD.finditer(question):
                for at, (_, end) in enumerate(encoding.offsets):
                    if encoding.sequence_ids[at] == 0 and word.start() < end <= word.end():
                        rows.append(((states[at] - learner.head.centre) / learner.head.spread).numpy())
                        labels.append(fold(word[0]) in names)
                        held_out.append(number % 10 == 0)
    given, named, out = np.array(rows), np.array(labels), np.array(held_out)
    model = LogisticRegression(C=0.03, max_iter=300).fit(given[~out], named[~out])
    print(
        f"names: {model.score(given[out], named[out]):.3f} of unseen tokens right, {named.mean():.0%} names"
    )
    learner.head.naming.copy_(torch.tensor([*model.coef_[0], *model.intercept_]))
