"""Answers, refusals and hits in a terminal."""

import shutil
import textwrap

from reticent.cli.output import say
from reticent.core.answers import Answer, Citation
from reticent.core.evidence import Evidence, Searched

_STOPPED = {
    "decisive": "the best hit was decisive",
    "no_improvement": "the last round found nothing better",
    "last_round": "no more rounds are allowed",
    "exhausted": "nothing more was found",
}


def show_answer(answer: Answer) -> None:
    if answer.read_as:
        _wrapped(f"Read as: {answer.read_as}")
    if answer.status == "error":
        _wrapped(f"Error: {answer.message}")
    elif answer.status == "answered":
        _wrapped(f"Answer: {answer.answer}")
        if answer.inferred_date:
            say(f"Inferred from the issue's date: {answer.inferred_date}")
        say(
            f"Confidence: {answer.confidence:.2f}"
            + ("" if answer.calibrated else " (threshold not calibrated)")
        )
        if answer.gloss:
            _wrapped(f"The model's own phrasing, unverified: {answer.gloss}")
        _quotes("", tuple(sorted(answer.citations, key=lambda citation: citation.start)))
        _quotes("Sources that agree:", answer.agreeing)
    else:
        _wrapped(f"Refused ({answer.reason}): {answer.message}")
        if answer.searched:
            _wrapped(_searched(answer.searched))
        _quotes("Nearest passages:", answer.nearest)


def show_hits(evidence: Evidence, *, explain: bool) -> None:
    if not evidence.hits:
        say("No passage was found.")
    for rank, hit in enumerate(evidence.hits, 1):
        say(f"{rank}. {_source(Citation.of(hit.passage))}, score {hit.score:.2f}")
        _wrapped(hit.passage.text, "   ")
        if explain:
            say(f"   Found by: {', '.join(hit.found_by)}")
    if explain:
        say(f"Stopped after round {evidence.rounds}: {_STOPPED[evidence.stopped]}.")
        for name, terms in evidence.terms.items():
            _wrapped(f"{name}: {', '.join(terms)}")


def _quotes(heading: str, citations: tuple[Citation, ...]) -> None:
    if heading and citations:
        say(heading)
    for citation in citations:
        _wrapped(f"“{citation.quote}”", "  ")
        _wrapped(_source(citation), "    ")


def _source(citation: Citation) -> str:
    page = f"page {citation.page}" if citation.page else None
    about = ", ".join(filter(None, [citation.publication, citation.date, page]))
    return (
        f"{about} [{citation.document}, version {citation.version}, {citation.start}-{citation.end}]".strip()
    )


def _searched(searched: Searched) -> str:
    line = f"Searched {searched.documents:,} document{'' if searched.documents == 1 else 's'}"
    if searched.first_year:
        line += " dated " + " to ".join(map(str, dict.fromkeys([searched.first_year, searched.last_year])))
    if searched.languages:
        line += f", in {', '.join(searched.languages)}"
    waiting = f" {searched.unembedded:,} passages can so far be found by their words alone."
    return f"{line}." + (waiting if searched.unembedded else "")


def _wrapped(text: str, indent: str = "") -> None:
    width = min(shutil.get_terminal_size().columns, 100)
    lines = textwrap.wrap(" ".join(text.split()), width - len(indent), break_on_hyphens=False)
    say("\n".join(indent + line for line in lines))
