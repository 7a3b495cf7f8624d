"""The spellings of a query's words that the archive holds, and which of them are taken."""

import itertools
from collections.abc import Collection, Iterable, Iterator

from rapidfuzz.distance import Levenshtein

from reticent.index.index import Index
from reticent.index.positions import Run, has_wildcard
from reticent.query.syntax import Near, Phrase, folded_word
from reticent.retrieval.finding.conventions import Form, conventional_forms, literal_forms, pair_forms
from reticent.retrieval.finding.misreadings import Misreadings
from reticent.retrieval.finding.patterns import AMPERSAND
from reticent.retrieval.finding.word_lists import WordLists


class Variants:
    """Lists the forms of each word of a query, and of each two neighbours in a phrase.

    A likely form is taken unless `without` names it, and any other only if `also` does. A spelling in `also`
    that is no form of any word becomes one of the word that it is most like.
    """

    def __init__(
        self,
        index: Index,
        leaves: Iterable[Phrase | Near],
        *,
        exact: bool,
        without: Collection[str],
        also: Collection[str],
    ) -> None:
        self._index, self._exact = index, exact
        self._without, self._also = _folded(without), _folded(also)
        self._forms: dict[tuple[str, ...], list[Form]] = {}
        for leaf in leaves:
            pairs = itertools.pairwise(leaf.words) if isinstance(leaf, Phrase) else ()
            for words in [*zip(leaf.words), *pairs]:
                if words not in self._forms:
                    self._forms[words] = self._forms_of(words)
        singles = [forms for words, forms in self._forms.items() if len(words) == 1]
        for spelling in sorted(self._also - {form.spelling for form in self}):
            forms = min(singles, key=lambda forms: Levenshtein.normalized_distance(forms[0].word, spelling))
            forms.append(Form(forms[0].word, spelling, likely=False))

    def __iter__(self) -> Iterator[Form]:
        return itertools.chain.from_iterable(self._forms.values())

    def taken(self, words: tuple[str, ...], widened: bool) -> list[Form]:
        """Return the forms to match for a typed word or pair: all if `widened`. A word's own comes first."""
        return [form for form in self._forms[words] if widened or self.is_taken(form)]

    def is_taken(self, form: Form) -> bool:
        """Say whether the result includes this form. The word as it was typed cannot be left out."""
        chosen = form.likely or form.spelling in self._also
        return form.spelling == form.word or (chosen and form.spelling not in self._without)

    def _forms_of(self, words: tuple[str, ...]) -> list[Form]:
        own, *grouped = literal_forms(words[0])
        forms = [own, *self._held(grouped)] if len(words) == 1 else []
        if self._exact or any(map(has_wildcard, words)):
            return forms
        if len(words) > 1:
            return self._held(pair_forms(*words))
        lists = WordLists(self._index.searched().languages)
        forms += self._held(conventional_forms(words[0], lists))
        likely, doubtful = Misreadings(self._index, lists).of(own.word)
        forms += [Form(own.word, one, likely=one in likely) for one in (*likely, *doubtful)]
        # A convention's verdict on a spelling overrules the estimate for a misreading.
        first: dict[str, Form] = {}
        for form in forms:
            first.setdefault(form.spelling, form)
        return list(first.values())

    def _held(self, forms: Iterable[Form]) -> list[Form]:
        """Keep the forms whose tokens some document holds in that order."""
        forms = [form for form in forms if form.spelling != form.word]
        known = self._index.known_words(token for form in forms for token in form.spelling.split())

        def is_held(spelling: str) -> bool:
            if " " not in spelling:
                return spelling in known or spelling == AMPERSAND
            return known.keys() >= set(spelling.split()) and bool(
                self._index.positions.count(Run.of(spelling))
            )

        return [form for form in forms if is_held(form.spelling)]


def _folded(spellings: Collection[str]) -> set[str]:
    """Fold the spellings that a user names. Wildcards have no meaning in them."""
    given = [spellings] if isinstance(spellings, str) else spellings
    plain = (one if one == AMPERSAND else one.translate(str.maketrans("*?&", "   ")) for one in given)
    return set(map(folded_word, plain)) - {""}
