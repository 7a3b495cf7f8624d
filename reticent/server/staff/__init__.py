"""Pages for staff. Without a token they do not exist."""

from fastapi import Depends, FastAPI

from reticent.server.staff import (
    certifying,
    dates,
    documents,
    drafts,
    labels,
    redactions,
    removals,
    sessions,
    settling,
)


def admit_staff(app: FastAPI, token: str | None) -> None:
    """Add the staff's routes to the application, if there is a token to sign in with."""
    app.state.sessions = sessions.Sessions(token) if token else None
    if not token:
        return
    app.add_exception_handler(sessions.Interrupted, sessions.hold)
    app.include_router(sessions.router, prefix="/staff", include_in_schema=False)
    for pages in (documents, settling, dates, removals, redactions, labels, certifying, drafts):
        app.include_router(
            pages.router,
            prefix="/staff",
            include_in_schema=False,
            dependencies=[Depends(sessions.staff_only)],
        )
