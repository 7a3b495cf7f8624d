"""The reading room: pages for readers and staff, a JSON API, IIIF, and tools for assistants.

A request passes `guard`, and a route of `app` turns it into a call on the shared `room`, in one of its
queues. A page is rendered through `responses.Visit`, from `templates/` and the sentences in `locales/`.
"""
