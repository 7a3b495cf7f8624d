"""Evaluates a reader that runs elsewhere: requests go out in one file, and replies come back in another."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from reticent.ingest.tables import read_rows
from reticent.models.messages import without_thoughts
from reticent.runtime.errors import InputError, ModelError
from reticent.runtime.hashing import key

_INSTRUCTIONS = (
    'Answer the question from the passages alone. Reply in JSON: {"answer": a short answer, or null if they '
    'do not hold it, "quotes": [the exact words that show it], "confidence": a number from 0 to 1}.'
)


class Requests:
    """A stand-in reader that collects each distinct call in `calls`, and declines it with the call's id."""

    def __init__(self) -> None:
        self.calls: dict[str, dict[str, Any]] = {}

    def __call__(self, question: str, passages: list[str], seed: int | None = None) -> dict[str, Any]:
        call = {"id": (id := _id(question, passages, seed)), "question": question, "passages": passages}
        self.calls.setdefault(id, call | ({} if seed is None else {"seed": seed}))
        return {"answer": None, "request": id}


def for_openai(call: dict[str, Any], model: str) -> dict[str, Any]:
    """Write a request as a line of OpenAI's batch format."""
    passages = "".join(f"[{number}] {text}\n\n" for number, text in enumerate(call["passages"], 1))
    said = {"system": _INSTRUCTIONS, "user": f"{passages}Question: {call['question']}"}
    body = {"model": model, "messages": [{"role": role, "content": text} for role, text in said.items()]}
    return {
        "custom_id": f"{call['question_id']}/{call['arm']}/{call['id']}",
        "method": "POST",
        "url": "/v1/chat/completions",
        "body": body | ({"seed": call["seed"]} if "seed" in call else {}),
    }


class Replies:
    """A reader that looks up each reply in a file.

    The file is OpenAI's batch output, or a table with each request's `id` and the fields of a reply.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._replies = path, dict[str, dict[str, Any]]()
        for place, row in read_rows(path, (("id", "custom_id"), ("answer", "response", "error"))):
            if "custom_id" in row:
                row = _from_openai(row) | {"id": str(row["custom_id"]).rpartition("/")[2]}
            if "answer" not in row and not row.get("error"):
                raise InputError(f'{place} has no "answer". Give one, or null for a refusal.')
            fields = ("answer", "confidence", "quotes", "error")
            reply = {name: None if row.get(name) == "" else row.get(name) for name in fields}
            if isinstance(reply["confidence"], str):
                reply["confidence"] = reply["confidence"].replace(",", ".")
            known = self._replies.setdefault(id := str(row.get("id")).strip(), reply)
            if known["error"]:
                self._replies[id] = reply
            elif known != reply and not reply["error"]:
                raise InputError(f'{place} is a second, different reply to "{id}". Keep only one.')

    def __call__(self, question: str, passages: list[str], seed: int | None = None) -> dict[str, Any]:
        id = _id(question, passages, seed)
        reply = dict(self._replies.get(id, {"error": "It has no row of that id."}))
        if error := reply.pop("error"):
            raise ModelError(f'{self._path} has no reply to request "{id}". {error}')
        return reply


def _from_openai(row: dict[str, Any]) -> dict[str, Any]:
    """Read a line of OpenAI's output. A message in JSON gives a reply's fields, and any other is prose."""
    try:
        choice = row["response"]["body"]["choices"][0]
        text = without_thoughts(choice["message"].get("content") or choice["message"].get("refusal") or "")
    except (LookupError, TypeError, AttributeError):
        return {"error": f"It failed: {json.dumps(row.get('error') or row.get('response'))[:300]}"}
    if not text or choice.get("finish_reason") in ("length", "content_filter"):
        return {"error": f"It is empty or was cut off ({choice.get('finish_reason')})."}
    with suppress(ValueError):
        if "answer" in (fields := json.loads(text[text.index("{") : text.rindex("}") + 1])):
            return fields
    return {"answer": text}


def _id(question: str, passages: list[str], seed: int | None) -> str:
    """Name a request by its content. The id starts with a letter, so no spreadsheet takes it for a number."""
    return "r" + key(json.dumps([question, passages, *[seed] * (seed is not None)]))[:16]
