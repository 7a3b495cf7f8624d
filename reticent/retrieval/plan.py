"""Everything that is searched for on a question's behalf."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from reticent.core.evidence import Filters
from reticent.core.settings import Settings
from reticent.index.index import Index
from reticent.models.embedder import load_embedder
from reticent.retrieval.expansion.cognates import cognates
from reticent.retrieval.expansion.names import names
from reticent.retrieval.expansion.ocr_variants import has_variants, ocr_variants
from reticent.retrieval.expansion.spelling import spelling
from reticent.retrieval.query import Forms, Query, plain_grams

_RESPELLINGS = {"ocr_variants": ocr_variants, "spelling": spelling, "cognates": cognates}
_LANGUAGES = 4


@dataclass(frozen=True, slots=True)
class Plan:
    query: Query
    grams: Mapping[str, float]
    """Empty where n-grams are not searched."""
    vector: np.ndarray | None
    forms: Mapping[str, Forms]
    """By the expansion that proposed them."""
    names: list[str]
    rewordings: list[str]
    languages: tuple[str, ...]
    """The commonest languages of the documents that are searched."""

    @classmethod
    def of(cls, question: str, index: Index, settings: Settings, filters: Filters) -> "Plan":
        expansion, query = settings.expansion, Query.of(question, index)
        if expansion.ocr_variants:
            # These run while the question is embedded.
            for word in filter(has_variants, query.telling):
                query.look_up(word)
        languages = index.searched(filters).languages[:_LANGUAGES]
        rewordings = []
        if expansion.rewordings:
            from reticent.models.rewording import reword

            rewordings = reword(question, expansion.rewordings, languages, settings)
        return cls(
            query,
            plain_grams(query.words) if settings.retrieval.lexical == "ngrams" else {},
            load_embedder(settings.models).questions([question])[0] if settings.retrieval.dense else None,
            {name: expand(query, index) for name, expand in _RESPELLINGS.items() if getattr(expansion, name)},
            names(query, settings) if expansion.names else [],
            rewordings,
            languages,
        )

    @property
    def terms(self) -> dict[str, tuple[str, ...]]:
        """What each expansion added, for people."""
        added = {
            name: tuple(dict.fromkeys(form.strip() for group in forms.values() for form in group))
            for name, forms in self.forms.items()
        }
        added |= {"names": tuple(self.names), "rewordings": tuple(self.rewordings)}
        return {name: terms for name, terms in added.items() if terms}
