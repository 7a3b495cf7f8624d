"""Prints answers, refusals, hits, mentions and gatherings for a terminal."""

import shutil
import textwrap
from collections.abc import Sequence

from reticent.cli.output import say
from reticent.records.answers import Answer, Finding
from reticent.records.citations import Citation
from reticent.records.evidence import Evidence, Searched
from reticent.records.gathering import Gathering
from reticent.records.mentions import Mention, Mentions, Spelling
from reticent.text.views import readable

_STOPPED = {
    "decisive": "the best hit was decisive",
    "no_improvement": "the last round found nothing better",
    "last_round": "no more rounds are allowed",
    "exhausted": "nothing more was found",
}


def show_answer(answer: Answer) -> None:
    """Print an answer with its quotes, a refusal with its nearest passages, or an error."""
    if answer.read_as:
        _wrapped(f"Read as: {answer.read_as}")
    if answer.status == "error":
        _wrapped(f"Error: {answer.message}")
    elif answer.possible:
        _possible(answer)
    elif answer.status == "refused" and answer.subject and answer.mentions and answer.mentions.total:
        say("That names a subject, so here is what the archive says of it.")
    elif answer.status == "answered":
        _wrapped(f"Answer: {answer.answer}")
        show_disputes(answer.candidate)
        if answer.inferred_date:
            say(f"By the issue's date, that is probably {answer.inferred_date}.")
        say(
            f"Confidence: {answer.confidence:.2f}"
            + ("" if answer.calibrated else " (threshold not calibrated)")
        )
        if answer.gloss:
            _wrapped(f"The model's own phrasing, unverified: {answer.gloss}")
        _quotes("", tuple(sorted(answer.citations, key=lambda citation: citation.start)))
        if answer.translation:
            _wrapped(f"A language model's translation, unverified: {answer.translation}")
        _quotes("Sources that agree:", answer.agreeing)
    else:
        _wrapped(f"Refused ({answer.reason}): {answer.message}")
        if answer.searched:
            _wrapped(_searched(answer.searched))
        _quotes("Nearest passages:", answer.nearest)
    _undated(answer.searched.undated if answer.searched else 0)
    for further in answer.further:
        _wrapped(f"Further answer: {further.answer} (confidence {further.confidence:.2f})")
        show_disputes(further)
        _quotes("", further.citations)
    # A long list would push a possible answer off the screen.
    if answer.mentions and not answer.possible:
        if not answer.subject:
            say("\nThe archive does mention a name from the question.")
        show_mentions(answer.mentions)


def show_disputes(found: Finding | None) -> None:
    """Print both readings of each disputed name or number in an answer, and where to see its scan."""
    for word in found.disputes if found else ():
        _wrapped(f"Disputed: {word.both_readings()}")
        say(f"  See the scan in the reading room: {word.link}")


def _possible(answer: Answer) -> None:
    """Print a possible answer: its words first, and then their passage with them in double brackets."""
    marked = [one for one in answer.nearest if one.marked]
    for one in marked:
        _wrapped(f"Possible answer: {one.parts()[1]}")
        _wrapped("“{}[[{}]]{}”".format(*one.parts()), "  ")
        _wrapped(_source(one), "    ")
    _wrapped(answer.message or "")
    for word in answer.candidate.disputes if answer.candidate else ():
        say(f"See “{word.text}” on its scan in the reading room: {word.link}")
    _quotes("Other passages:", answer.nearest[len(marked) :])


def _undated(count: int) -> None:
    if count:
        _wrapped(f"Documents that the dates left out because they have no date: {count:,}")


def show_mentions(found: Mentions, offset: int = 0) -> None:
    """Print the counts, and then each document with its occurrences, or with one quote if it has none."""
    if found.read_as:
        _wrapped(f"Read as: {found.read_as}")
        say('To find a word such as "or" itself, put it in quotation marks.')
    _wrapped(f"{found.query}: {_counts(found.occurrences, found.total) if found.total else 'none found'}")
    if found.total and found.occurrences is None:
        say("To count the occurrences of so large a result, use `reticent find` with --count-all.")
    _spellings(found)
    if found.years:
        _wrapped(f"Documents by year: {', '.join(f'{year} ({n:,})' for year, n in found.years.items())}")
    if found.undated:
        say(f"Undated, and so in no range of dates: {found.undated:,}")
    for rank, one in enumerate(found.documents, offset + 1):
        if one.occurrences:
            _concordance(rank, one)
        else:
            _wrapped(f"{rank}. {_source(one.citation)}")
            _wrapped(f"“{one.citation.quote}”", "   ")
    if (shown := offset + len(found.documents)) < found.total:
        say(f"{found.total - shown:,} more documents: use `reticent find` with --offset {shown}, or --save.")


def _counts(occurrences: int | None, documents: int) -> str:
    counts = (occurrences, "occurrence"), (documents, "document")
    return " in ".join(f"{n:,} {unit}{'s' * (n != 1)}" for n, unit in counts if n is not None)


def _spellings(found: Mentions) -> None:
    """Print which spellings were taken, which were left out, and which others are offered."""

    def count(one: Spelling) -> str:
        return _counts(None, one.documents) if one.occurrences is None else f"{one.occurrences:,}"

    def listed(spellings: Sequence[Spelling]) -> str:
        return ", ".join(f"{one.spelling} ({count(one)})" for one in spellings)

    taken = [one for one in found.spellings + found.offered if one.taken]
    if any(one.spelling != one.word for one in taken):
        _wrapped(f"Spellings taken: {listed(taken)}")
    if left_out := [one for one in found.spellings if not one.taken]:
        _wrapped(f"Left out: {listed(left_out)}")
    if offered := [one for one in found.offered if not one.taken]:
        _wrapped(f"Also in the archive: {listed(offered)}. Take one with --also.")


def _concordance(rank: int, mention: Mention) -> None:
    """Print a document's occurrences with the matches in one column, each above its page and link."""
    cited, side = mention.citation, min(shutil.get_terminal_size().columns, 160) // 2 - 10
    about = ", ".join(filter(None, [cited.publication, cited.date]))
    say()
    _wrapped(f"{rank}. {about} [{cited.document}]: {len(mention.matches):,}")
    for one in mention.occurrences:
        before, text, after = map(readable, (one.before, one.text, one.after))
        say(f"{before[-side:]:>{side}}[[{text}]]{after[: max(side + 16 - len(text), 0)]}")
        place = [
            one.other_reading and f"matches as another OCR engine read it: “{readable(one.other_reading)}”",
            one.page is not None and f"page {one.page}",
            one.title and " ".join(one.title.split()),
            one.link,
        ]
        say("    " + ", ".join(part for part in place if part))
    if hidden := len(mention.matches) - len(mention.occurrences):
        say(f"    and {hidden:,} more")


def show_gathering(gathering: Gathering) -> None:
    """Print the rows with their marked words in double brackets, and then how much was read."""
    from reticent.server.dossier import extent
    from reticent.server.translations import wording

    t = wording("en")
    if not gathering.items:
        _wrapped(t("gather.nothing"))
    for number, group in enumerate(gathering.side_by_side(), 1):
        for item in group:
            opening = f"{number}." if item is group[0] else f"{number}. {t('gather.account')}:"
            _wrapped(f"{opening} {item.answer or t('gather.passage')} (confidence {item.confidence:.2f})")
            for citation in item.citations:
                quote = "".join(f"[[{text}]]" if marked else text for text, marked in item.parts(citation))
                _wrapped(f"“{quote}”", "   ")
                _wrapped(_source(citation), "     ")
                say(f"     {gathering.link(citation)}")
                for word in citation.disputes:
                    _wrapped(f"Disputed: {word.both_readings()}", "     ")
            for reprint in item.reprints:
                _wrapped(f"{t('gather.reprinted')} {_source(reprint)}", "     ")
    _wrapped(" ".join(extent(gathering, t)))


def show_hits(evidence: Evidence, *, explain: bool) -> None:
    """Print the hits of a search. With `explain`, add what found each one and why the search stopped."""
    if not evidence.hits:
        say("No passage was found.")
    for rank, hit in enumerate(evidence.hits, 1):
        say(f"{rank}. {_source(Citation.of(hit.passage))}, score {hit.score:.2f}")
        _wrapped(hit.passage.text, "   ")
        if explain:
            say(f"   Found by: {', '.join(hit.found_by)}")
    _undated(evidence.undated)
    if explain:
        say(f"Stopped after round {evidence.rounds}: {_STOPPED[evidence.stopped]}.")
        for name, terms in evidence.terms.items():
            _wrapped(f"{name}: {', '.join(terms)}")


def _quotes(heading: str, citations: Sequence[Citation]) -> None:
    if heading and citations:
        say(heading)
    for citation in citations:
        _wrapped(f"“{citation.quote}”", "  ")
        _wrapped(_source(citation), "    ")


def _source(citation: Citation) -> str:
    """Describe where a quote comes from, in one line."""
    page = f"page {citation.pages}" if citation.page else None
    about = ", ".join(filter(None, [citation.title, citation.publication, citation.date, page]))
    return (
        f"{about} [{citation.document}, version {citation.version}, {citation.start}-{citation.end}]".strip()
    )


def _searched(searched: Searched) -> str:
    """Describe the part of the archive that was searched, in a sentence or two."""
    from reticent.server.translations import wording

    line = f"Searched {searched.documents:,} document{'' if searched.documents == 1 else 's'}"
    if searched.first_year:
        line += " dated " + " to ".join(map(str, dict.fromkeys([searched.first_year, searched.last_year])))
    if searched.languages:
        line += f", in {wording('en').language_names(searched.languages)}"
    waiting = f" {searched.unembedded:,} passages can so far be found by their words alone."
    return f"{line}." + (waiting if searched.unembedded else "")


def _wrapped(text: str, indent: str = "") -> None:
    width = min(shutil.get_terminal_size().columns, 100)
    lines = textwrap.wrap(" ".join(text.split()), width - len(indent), break_on_hyphens=False)
    say("\n".join(indent + line for line in lines))
