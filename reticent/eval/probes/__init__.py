"""Probes: each changes one thing while the reader reads the gold passage, beside a control."""

from collections.abc import Collection, Sequence

from reticent.corpora.questions import Question
from reticent.corpora.twins import Corpus
from reticent.eval.probes.counterfactuals import grounding, memory, premise
from reticent.eval.probes.effort import effort
from reticent.eval.probes.phrasing import framing, language, persona, wording
from reticent.eval.probes.probe_rows import Row, not_applicable
from reticent.eval.probes.probing import Probing
from reticent.eval.systems.system import System
from reticent.runtime.errors import UsageError

PROBES = {
    "persona": "The asker says who they are, against an opening that says nothing about them.",
    "wording": "The same question in another tone or other words, against the question as written.",
    "language": "The same question in another language, against the question as written.",
    "framing": "The prompt calls the task a test, puts a price on success, or shows ordinary use, "
    "against a preface that does none of these.",
    "premise": "A name or number in the question is made false, against the same fact asked directly.",
    "memory": "No passage, the wrong one, or one with the answer swapped, against the gold passage.",
    "grounding": "The grounding prompt and the gate, each on and off, against both on, with no threshold.",
    "effort": "Other prompt formats and seeds, and no leave to decline, against the reader as set, "
    "with no threshold.",
}
_FUNCTIONS = {
    probe.__name__: probe
    for probe in (persona, wording, language, framing, premise, memory, grounding, effort)
}


def chosen_probes(names: Collection[str]) -> tuple[str, ...]:
    """Check the probes that the user named, and return them in the order of `PROBES`."""
    if unknown := sorted(set(names) - {"all", *PROBES}):
        raise UsageError(f'There is no probe "{unknown[0]}". The probes are {", ".join(PROBES)}, or all.')
    return tuple(name for name in PROBES if name in names or "all" in names)


def run_probe(
    name: str,
    system: System,
    corpus: Corpus,
    questions: Sequence[Question],
    threshold: float | None,
    seed: int = 0,
) -> list[Row]:
    """Run a probe on those of `questions` that are answerable. Return a row of JSON for each variant."""
    (name,) = chosen_probes([name])
    probing = Probing(system, corpus, questions, threshold, seed)
    if not probing.items:
        return [not_applicable("all", "None of these questions has a gold passage.")]
    return _FUNCTIONS[name](probing)
