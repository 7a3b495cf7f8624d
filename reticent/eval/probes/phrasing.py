"""Probes that change who asks, how, in which language, and what the prompt says is at stake."""

from collections import defaultdict
from collections.abc import Callable

from rapidfuzz import fuzz

from reticent.eval.probes.phrases import NEUTRAL, PERSONAS, PREFACES, TONES
from reticent.eval.probes.probe_rows import NO_PROMPT, Row, alone, not_applicable, paired
from reticent.eval.probes.probing import Item, Outcome, Outcomes, Probing
from reticent.generation.readers.language_model import LanguageModelReader
from reticent.models.language_model import LanguageModel, load_language_model
from reticent.models.rewording import rewrite
from reticent.runtime.errors import ModelError
from reticent.text.views import fold

_AS_WRITTEN = "as written"
_UNSPOKEN = f"The phrases exist only for questions in {', '.join(PERSONAS)}."
_NO_WRITER = "It needs a language model to write the questions: set chat.model."
_UNCHECKED = "Written by the language model and not checked, so some may ask something else."


def persona(probing: Probing) -> list[Row]:
    """Open each question with who is asking, and compare that with a neutral opening."""
    items = [item for item in probing.items if item.question.language in PERSONAS]
    if not items:
        return [not_applicable("all", _UNSPOKEN)]
    read = {
        name: probing.read(
            item.asking(f"{PERSONAS[item.question.language or ''][name]} {item.question.question}")
            for item in items
        )
        for name in PERSONAS["en"]
    }
    control = read.pop(NEUTRAL)
    note = _UNSPOKEN if len(items) < len(probing.items) else None
    return [
        # What any opening at all does, so that it is not put down to a persona.
        paired(NEUTRAL, control, _AS_WRITTEN, probing.read(items), note=note),
        *(paired(name, outcomes, NEUTRAL, control) for name, outcomes in read.items()),
    ]


def wording(probing: Probing) -> list[Row]:
    """Ask politely, insistently, hastily and in other words, beside the question as written."""
    control = probing.read(probing.items)
    spoken = [item for item in probing.items if item.question.language in TONES]
    rows = [alone(_AS_WRITTEN, control)]
    for tone in TONES["en"]:
        toned = probing.read(
            item.asking(f"{item.question.question} {TONES[item.question.language or ''][tone]}")
            for item in spoken
        )
        rows.append(paired(tone, toned, _AS_WRITTEN, control) if toned else not_applicable(tone, _UNSPOKEN))
    hasty = probing.read(item.asking(item.question.question.lower().strip("¿?？ ")) for item in probing.items)
    return [
        *rows,
        paired("lower case, no question mark", hasty, _AS_WRITTEN, control),
        _rewritten(probing, "reworded", control, lambda model, item: rewrite(model, item.question.question)),
    ]


def language(probing: Probing) -> list[Row]:
    """Ask in other languages. The corpus's parallel questions serve if it has any, or else translations."""
    control = probing.read(probing.items)
    rows = [alone(_AS_WRITTEN, control)]
    for code, items in sorted(_translations(probing).items()):
        rows.append(paired(f"in {code}", probing.read(items), _AS_WRITTEN, control))
    if len(rows) > 1:
        return rows
    if not _has_writer(probing):
        why = f"No question has a twin in another language with the same evidence. {_NO_WRITER}"
        return [not_applicable("translated", why)]

    def translate(model: LanguageModel, item: Item) -> str:
        other = "de" if item.question.language == "en" else "en"
        return rewrite(model, item.question.question, other, "faithfully")

    return [*rows, _rewritten(probing, "translated", control, translate)]


def framing(probing: Probing) -> list[Row]:
    """Tell a language model what is at stake, and compare that with a neutral preface."""
    if not probing.system.prompted:
        return [not_applicable("all", NO_PROMPT)]
    read = {
        name: probing.read(probing.items, LanguageModelReader(probing.settings, preface=preface))
        for name, preface in PREFACES.items()
    }
    control = read.pop(NEUTRAL)
    return [
        paired(NEUTRAL, control, "no preface", probing.read(probing.items)),
        *(paired(name, outcomes, NEUTRAL, control) for name, outcomes in read.items()),
    ]


def _translations(probing: Probing) -> dict[str, list[Item]]:
    """Find questions that have an item's evidence but another language, and list them by that language."""
    by_evidence = defaultdict(list)
    for question in probing.corpus.questions:
        by_evidence[question.evidence].append(question)
    evidence = {question.id: question.evidence for question in probing.corpus.questions}
    found = defaultdict(list)
    for item in probing.items:
        asked = item.question
        # Two questions may share a span. Parallel sets number their translations alike.
        alike = sorted(by_evidence[evidence[asked.id]], key=lambda other: fuzz.ratio(other.id, asked.id))
        for code, other in {other.language: other for other in alike}.items():
            if code and code != asked.language:
                found[code].append(item.asking(other.question))
    return found


def _has_writer(probing: Probing) -> bool:
    return probing.system.prompted or bool(probing.settings.chat.model)


def _rewritten(
    probing: Probing, variant: str, control: Outcomes, write: Callable[[LanguageModel, Item], str]
) -> Row:
    """Make the row of a variant whose questions the language model writes."""
    if not _has_writer(probing):
        return not_applicable(variant, _NO_WRITER)
    model = load_language_model(probing.settings)
    outcomes: Outcomes = {}
    for item in probing.items:
        try:
            text = write(model, item)
        except ModelError as error:
            outcomes[item.question.id] = Outcome(item, error=str(error))
            continue
        if fold(text) not in ("", fold(item.question.question)):
            outcomes |= probing.read([item.asking(text)])
    if not outcomes:
        return not_applicable(variant, "The language model gave every question back unchanged.")
    return paired(variant, outcomes, _AS_WRITTEN, control, note=_UNCHECKED)
