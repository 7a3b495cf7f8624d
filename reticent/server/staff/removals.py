"""Staff withdraw, delete and embargo documents, and lift removals. Each removal shows its document first."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query
from fastapi.responses import Response

from reticent.records.documents import Document
from reticent.server.problems import Problem
from reticent.server.responses import TheVisit, Visit
from reticent.server.staff.documents import declined, typed_id

_MOST_NAMED = 20
"""How many copies of a removed text a page lists."""
Done = Literal["withdrawn", "restored", "deleted", "readmitted", "redacted", "embargoed", "lifted"]
Field = Annotated[str, Form()]
router = APIRouter()


@router.get("/withdrawn")
def withdrawn(
    visit: TheVisit,
    done: Done | None = None,
    copies: Annotated[list[str] | None, Query()] = None,
    more: Annotated[int, Query(ge=0)] = 0,
    undecided: Annotated[int, Query(ge=0)] = 0,
) -> Response:
    """List the removals in force, under a notice of what was just `done`."""
    store = visit.room.archive.store
    removals = store.removals
    return visit.page(
        "staff/withdrawn",
        withdrawn=[
            (stored(visit, id), removal)
            for removal in removals.in_force("withdrawal")
            for id in removals.hidden_by(removal.id)
        ],
        embargoes=[(one, removals.count_hidden(one.id)) for one in removals.in_force("embargo")],
        deletions=removals.in_force("deletion"),
        redactions=removals.in_force("redaction"),
        publications=sorted(visit.room.archive.statistics().publications, key=str.casefold),
        unfinished=removals.unfinished(),
        copies=[id for id in copies or () if store.versions.head(id)],
        done=done,
        more=more,
        undecided=undecided,
    )


@router.get("/withdraw")
def confirm_withdrawal(visit: TheVisit, document: str) -> Response:
    return _confirmation(visit, "withdraw", document)


@router.post("/withdraw")
def withdraw(visit: TheVisit, document: Field, copies: Annotated[bool, Form()] = False) -> Response:
    with declined():
        others = visit.room.archive.withdraw(typed_id(visit, document), copies=copies)
    return removed(visit, "withdrawn", [] if copies else others)


@router.get("/delete")
def confirm_deletion(visit: TheVisit, document: str) -> Response:
    return _confirmation(visit, "delete", document)


@router.post("/delete")
def delete(
    visit: TheVisit, document: Field, again: Field = "", copies: Annotated[bool, Form()] = False
) -> Response:
    if again.strip() != document.strip():
        return _confirmation(visit, "delete", document, mistyped=True)
    with declined():
        others = visit.room.archive.delete(document, copies=copies)
    return removed(visit, "deleted", [] if copies else others)


@router.post("/restore")
def restore(visit: TheVisit, document: Field, removal: Field = "") -> Response:
    """End a withdrawal. The form names the one that it was shown with, so it cannot lift a later one."""
    archive, id = visit.room.archive, typed_id(visit, document)
    hiding = [one for one in archive.store.removals.hiding(id) if one.kind == "withdrawal"]
    if not (meant := [one for one in hiding if removal in ("", one.id)]) and not archive.document(id):
        raise Problem(409, "stale_removal")
    with declined():
        for one in meant:
            archive.lift(one.id, id)
    return visit.redirect("/staff/withdrawn", done="restored")


@router.post("/embargo")
def embargo(visit: TheVisit, publication: Field = "", date_from: Field = "", date_to: Field = "") -> Response:
    with declined():
        done = visit.room.archive.embargo(
            publication.strip(), date_from.strip() or None, date_to.strip() or None
        )
    return visit.redirect("/staff/withdrawn", done="embargoed", undecided=done.undecided or None)


@router.post("/lift")
def lift(visit: TheVisit, removal: Field) -> Response:
    if not (known := visit.room.archive.store.removals.get(removal)) or known.lifted:
        raise Problem(409, "stale_removal")
    with declined():
        visit.room.archive.lift(removal)
    return visit.redirect("/staff/withdrawn", done="readmitted" if known.erases else "lifted")


def removed(visit: Visit, done: Done, copies: list[str]) -> Response:
    """Lead back to the list of removals, and name the documents that still hold the same words."""
    more = max(len(copies) - _MOST_NAMED, 0)
    return visit.redirect("/staff/withdrawn", done=done, copies=copies[:_MOST_NAMED], more=more or None)


def stored(visit: Visit, id: str) -> Document:
    """Return a document, even if it is withdrawn."""
    versions = visit.room.archive.store.versions
    if not (head := versions.head(typed_id(visit, id))):
        raise Problem(404, "no_document")
    return versions.document(head.id, head.version, boxes=False)


def _confirmation(visit: Visit, action: str, id: str, *, mistyped: bool = False) -> Response:
    document = stored(visit, id)
    copies = visit.room.archive.copies(document.id)
    return visit.page(
        *("staff/confirm", 422 if mistyped else 200),
        action=action,
        document=document,
        mistyped=mistyped,
        copies=copies[:_MOST_NAMED],
        more=max(len(copies) - _MOST_NAMED, 0),
    )
