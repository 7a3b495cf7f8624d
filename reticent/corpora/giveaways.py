"""Whether a question alone tells if it has an answer. A system can pass such a set without reading."""

import random
import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from reticent.corpora.questions import Question

_FOLDS, _FEWEST, _MOST = 5, 15, 5000
_TELLING = 0.62
"""The ROC area from which to warn, if it is also three standard errors above chance."""


def giveaway_warning(questions: Sequence[Question]) -> str | None:
    """Fits a classifier to the questions' words, and tests it on groups that it has not seen."""
    asked = random.Random(0).sample(list(questions), min(len(questions), _MOST))
    groups = [{one.group for one in asked if one.answerable == side} for side in (True, False)]
    if min(map(len, groups)) < _FEWEST:
        return None
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict

    vectoriser = TfidfVectorizer(analyzer=_terms)
    terms, lacks = vectoriser.fit_transform([q.question for q in asked]), [not q.answerable for q in asked]
    model = LogisticRegression(class_weight="balanced")
    folds = StratifiedGroupKFold(_FOLDS).split(terms, lacks, [one.group for one in asked])
    area = roc_auc_score(lacks, cross_val_predict(model, terms, lacks, cv=folds, method="decision_function"))
    by_chance = np.sqrt((len(asked) + 1) / (12 * sum(lacks) * (len(asked) - sum(lacks))))
    if area < max(_TELLING, 0.5 + 3 * by_chance):
        return None
    telling = vectoriser.get_feature_names_out()[np.argsort(-model.fit(terms, lacks).coef_[0])[:3]]
    listed = ", ".join(f'"{term}"' for term in telling)
    return (
        f"These questions have giveaways: their words alone predict whether they have an answer (ROC area "
        f"{area:.2f}; chance is 0.50), above all {listed}. Figures and thresholds from them may not hold for "
        "readers' questions. Word the unanswerable questions like the others."
    )


def _terms(question: str) -> list[str]:
    """Words and pairs of words. Numbers of one length count as one word."""
    words = re.findall(r"\w+|\S", re.sub(r"\d", "0", question.lower()))
    return [*words, *map(" ".join, pairwise(words))]
