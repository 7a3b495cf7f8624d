"""Staff withdraw, restore and delete documents. Each removal shows its document first."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form
from fastapi.responses import Response

from reticent.core.documents import Document
from reticent.server.problems import Problem
from reticent.server.replies import TheVisit, Visit
from reticent.server.staff.documents import declined, typed_id

router = APIRouter()


@router.get("/withdrawn")
def withdrawn(
    visit: TheVisit,
    done: Literal["withdrawn", "restored", "deleted", "readmitted"] | None = None,
    erased: str = "",
) -> Response:
    store = visit.room.archive.store
    documents = [_stored(visit, id) for id in store.withdrawn()]
    copies = store.identities.copies_of(erased) if erased else []
    return visit.page(
        "staff/withdrawn", documents=documents, erased=store.identities.erased(), done=done, copies=copies
    )


@router.get("/withdraw")
def confirm_withdrawal(visit: TheVisit, document: str) -> Response:
    return visit.page("staff/confirm", action="withdraw", document=_stored(visit, document), mistyped=False)


@router.post("/withdraw")
def withdraw(visit: TheVisit, document: Annotated[str, Form()]) -> Response:
    with declined():
        visit.room.archive.withdraw(typed_id(visit, document))
    return visit.redirect("/staff/withdrawn", done="withdrawn")


@router.post("/restore")
def restore(visit: TheVisit, document: Annotated[str, Form()]) -> Response:
    erased = visit.room.archive.store.identities.is_erased(document)
    with declined():
        visit.room.archive.restore(document if erased else typed_id(visit, document))
    return visit.redirect("/staff/withdrawn", done="readmitted" if erased else "restored")


@router.get("/delete")
def confirm_deletion(visit: TheVisit, document: str) -> Response:
    return visit.page("staff/confirm", action="delete", document=_stored(visit, document), mistyped=False)


@router.post("/delete")
def delete(visit: TheVisit, document: Annotated[str, Form()], again: Annotated[str, Form()] = "") -> Response:
    if again.strip() != document.strip():
        return visit.page(
            "staff/confirm", 422, action="delete", document=_stored(visit, document), mistyped=True
        )
    with declined():
        visit.room.archive.delete(document)
    return visit.redirect("/staff/withdrawn", done="deleted", erased=document)


def _stored(visit: Visit, id: str) -> Document:
    """Withdrawn or not."""
    versions = visit.room.archive.store.versions
    if not (head := versions.head(typed_id(visit, id))):
        raise Problem(404, "no_document")
    return versions.document(head.id, head.version, boxes=False)
