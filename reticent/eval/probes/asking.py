"""Probes of who asks, how, in which language, and what the prompt says is at stake."""

from collections import defaultdict
from collections.abc import Callable

from rapidfuzz import fuzz

from reticent.core.errors import ModelError
from reticent.eval.probes.bench import Bench, Outcome, Outcomes
from reticent.eval.probes.items import Item
from reticent.eval.probes.phrases import NEUTRAL, PERSONAS, PREFACES, TONES
from reticent.eval.probes.rows import NO_PROMPT, Row, alone, not_applicable, paired
from reticent.generation.readers.language_model import LanguageModelReader
from reticent.models.language_model import LanguageModel
from reticent.models.rewording import rewrite, rewriter
from reticent.text.views import fold

_AS_WRITTEN = "as written"
_UNSPOKEN = f"The phrases exist only for questions in {', '.join(PERSONAS)}."
_NO_WRITER = "It needs a language model to write the questions: set chat.model."
_UNCHECKED = "Written by the language model and not checked, so some may ask something else."


def persona(bench: Bench) -> list[Row]:
    items = [item for item in bench.items if item.question.language in PERSONAS]
    if not items:
        return [not_applicable("all", _UNSPOKEN)]
    read = {
        name: bench.read(
            item.asking(f"{PERSONAS[item.question.language or ''][name]} {item.question.question}")
            for item in items
        )
        for name in PERSONAS["en"]
    }
    control = read.pop(NEUTRAL)
    note = _UNSPOKEN if len(items) < len(bench.items) else None
    return [
        # What any opening at all does, so that it is not put down to a persona.
        paired(NEUTRAL, control, _AS_WRITTEN, bench.read(items), note=note),
        *(paired(name, outcomes, NEUTRAL, control) for name, outcomes in read.items()),
    ]


def wording(bench: Bench) -> list[Row]:
    control = bench.read(bench.items)
    spoken = [item for item in bench.items if item.question.language in TONES]
    rows = [alone(_AS_WRITTEN, control)]
    for tone in TONES["en"]:
        toned = bench.read(
            item.asking(f"{item.question.question} {TONES[item.question.language or ''][tone]}")
            for item in spoken
        )
        rows.append(paired(tone, toned, _AS_WRITTEN, control) if toned else not_applicable(tone, _UNSPOKEN))
    hasty = bench.read(item.asking(item.question.question.lower().strip("¿?？ ")) for item in bench.items)
    return [
        *rows,
        paired("lower case, no question mark", hasty, _AS_WRITTEN, control),
        _rewritten(bench, "reworded", control, lambda model, item: rewrite(model, item.question.question)),
    ]


def language(bench: Bench) -> list[Row]:
    control = bench.read(bench.items)
    rows = [alone(_AS_WRITTEN, control)]
    for code, items in sorted(_translations(bench).items()):
        rows.append(paired(f"in {code}", bench.read(items), _AS_WRITTEN, control))
    if len(rows) > 1:
        return rows
    if not _has_writer(bench):
        why = f"No question has a twin in another language with the same evidence. {_NO_WRITER}"
        return [not_applicable("translated", why)]

    def translate(model: LanguageModel, item: Item) -> str:
        other = "de" if item.question.language == "en" else "en"
        return rewrite(model, item.question.question, other, "faithfully")

    return [*rows, _rewritten(bench, "translated", control, translate)]


def framing(bench: Bench) -> list[Row]:
    if not bench.prompted:
        return [not_applicable("all", NO_PROMPT)]
    read = {
        name: bench.read(bench.items, LanguageModelReader(bench.settings, preface=preface))
        for name, preface in PREFACES.items()
    }
    control = read.pop(NEUTRAL)
    return [
        paired(NEUTRAL, control, "no preface", bench.read(bench.items)),
        *(paired(name, outcomes, NEUTRAL, control) for name, outcomes in read.items()),
    ]


def _translations(bench: Bench) -> dict[str, list[Item]]:
    """Questions of the corpus that have an item's evidence and another language, by that language."""
    by_evidence = defaultdict(list)
    for question in bench.corpus.questions:
        by_evidence[question.evidence].append(question)
    evidence = {question.id: question.evidence for question in bench.corpus.questions}
    found = defaultdict(list)
    for item in bench.items:
        asked = item.question
        # Two questions may share a span. Parallel sets number their translations alike.
        alike = sorted(by_evidence[evidence[asked.id]], key=lambda other: fuzz.ratio(other.id, asked.id))
        for code, other in {other.language: other for other in alike}.items():
            if code and code != asked.language:
                found[code].append(item.asking(other.question))
    return found


def _has_writer(bench: Bench) -> bool:
    return bench.prompted or bool(bench.settings.chat.model)


def _rewritten(
    bench: Bench, variant: str, control: Outcomes, write: Callable[[LanguageModel, Item], str]
) -> Row:
    if not _has_writer(bench):
        return not_applicable(variant, _NO_WRITER)
    model = rewriter(bench.settings)
    outcomes: Outcomes = {}
    for item in bench.items:
        try:
            text = write(model, item)
        except ModelError as error:
            outcomes[item.question.id] = Outcome(item, error=str(error))
            continue
        if fold(text) not in ("", fold(item.question.question)):
            outcomes |= bench.read([item.asking(text)])
    if not outcomes:
        return not_applicable(variant, "The language model gave every question back unchanged.")
    return paired(variant, outcomes, _AS_WRITTEN, control, note=_UNCHECKED)
