"""Reads the scans behind a corpus's questions again. Where there are no twins, that is the next best text."""

from collections.abc import Iterable
from dataclasses import replace
from tempfile import TemporaryDirectory

from reticent.archive import Archive
from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus
from reticent.records.documents import Document
from reticent.settings import Settings


def scans_behind(corpus: Corpus, questions: Iterable[Question]) -> list[Document]:
    """Give the documents that hold those questions' evidence and have a page image."""
    named = {gold.document for question in questions for gold in question.evidence}
    return [one for id, one in corpus.ocr.items() if id in named and any(page.image for page in one.pages)]


def with_rereading(corpus: Corpus, arm: str, scans: list[Document], settings: Settings) -> Corpus:
    """Add those documents, as `reticent reread` leaves them, to the corpus as the corrected text of `arm`.

    Any that cannot be read are left out, and named among the corpus's problems.
    """
    by_words = settings.changed({"retrieval.dense": False, "retrieval.lexical": "ngrams"})
    with TemporaryDirectory() as folder, Archive(folder, by_words, create=True) as archive:
        archive.add(scans)
        report = archive.reread()
        texts = {one.id: one for one in archive.documents() if one.id in report.documents}
    problems = [f'The scan of "{id}" could not be read again. {reason}' for id, reason in report.failed]
    corrected = corpus.corrected | ({arm: texts} if texts else {})
    return replace(corpus, corrected=corrected, problems=corpus.problems + problems)
