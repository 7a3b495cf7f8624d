"""Detects giveaways: wording that alone tells whether a question has an answer.

A system can score well on such questions without reading anything.
"""

import random
import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from reticent.corpora.questions import Question

_FOLDS, _FEWEST, _MOST = 5, 15, 5000
_WARN_FROM = 0.62
"""The ROC area from which to warn, if it is also three standard errors above chance."""


def giveaway_warning(questions: Sequence[Question]) -> str | None:
    """Return a warning if a classifier can tell unanswerable questions by their words, or else None.

    It is cross-validated by group. With fewer than 15 groups of either kind, nothing is tested.
    """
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
    standard_error = np.sqrt((len(asked) + 1) / (12 * sum(lacks) * (len(asked) - sum(lacks))))
    if area < max(_WARN_FROM, 0.5 + 3 * standard_error):
        return None
    strongest = vectoriser.get_feature_names_out()[np.argsort(-model.fit(terms, lacks).coef_[0])[:3]]
    listed = ", ".join(f'"{term}"' for term in strongest)
    return (
        f"These questions have giveaways: their words alone predict whether they have an answer (ROC area "
        f"{area:.2f}; chance is 0.50), above all {listed}. Figures and thresholds from them may not hold for "
        "readers' questions. Word the unanswerable questions like the others."
    )


def _terms(question: str) -> list[str]:
    """List a question's words and pairs of words. Numbers of the same length count as the same word."""
    words = re.findall(r"\w+|\S", re.sub(r"\d", "0", question.lower()))
    return [*words, *map(" ".join, pairwise(words))]
