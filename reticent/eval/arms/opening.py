"""Indexes what a system needs of a corpus."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager

from reticent.archive import Archive
from reticent.corpora.working import working_archive
from reticent.eval.arms.pipeline import Pipeline
from reticent.eval.arms.table import ARMS
from reticent.eval.evaluation_plan import Plan
from reticent.eval.systems.system import System
from reticent.records.documents import Document


@contextmanager
def open_pipeline(
    system: System,
    ocr: Iterable[Document],
    clean: Sequence[Document],
    plan: Plan,
    corrected: Mapping[str, Sequence[Document]] | None = None,
) -> Iterator[Pipeline]:
    with ExitStack() as stack:

        def archive(text: str, documents: Iterable[Document]) -> Archive:
            settings = system.settings
            # What Reticent never searches needs its text, but no vectors.
            if not indexes(system, plan.arms, text):
                settings = settings.changed({"retrieval.dense": False, "retrieval.lexical": "ngrams"})
            return stack.enter_context(working_archive(documents, settings, plan.scheduler))

        others = {arm: archive(arm, documents) for arm, documents in (corrected or {}).items()}
        twin = archive("clean", clean) if clean and set(plan.arms) - {"ocr", *others} else None
        yield Pipeline(system, archive("ocr", ocr), twin, plan.seed, plan.timeout, others)


def indexes(system: System, arms: Sequence[str], text: str) -> bool:
    return system.outside.keys() <= {"reader"} and any(ARMS[arm].searches == text for arm in arms)
