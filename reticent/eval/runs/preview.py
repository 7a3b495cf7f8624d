"""What an evaluation would ask of its reader: as an estimate, or written out for a batch."""

import json
from pathlib import Path
from typing import Any

from reticent.corpora.in_memory import Data
from reticent.eval.alignment.twin_documents import clean_documents, corrected_documents
from reticent.eval.arms.table import ARMS
from reticent.eval.running.experiment import CHARACTERS_A_TOKEN, costs, open_pipeline
from reticent.eval.runs.evaluation import prepared
from reticent.eval.systems.batches import Requests, for_openai
from reticent.runtime.errors import ModelError, UsageError
from reticent.runtime.files import write_atomically
from reticent.runtime.progress import progress


def plan_evaluation(ocr: Data, clean: Data | None, questions: Data, **options: Any) -> dict[str, int]:
    """Upper estimates for `evaluate` with the same options, probes aside. No model runs."""
    system, plan, corpus, _ = prepared(ocr, clean, questions, **options)
    settings, asked, texts = (
        system.settings,
        plan.tasks(corpus.questions, system.settings),
        {ARMS[arm].searches for arm in plan.arms},
    )
    searches = calls = characters = 0
    for question, names, _ in asked:
        arms = {
            ARMS[name]._replace(description="", may_decline=ARMS[name].may_decline or not system.can_force)
            for name in names
        }
        searches += len({arm.searches for arm in arms} - {None})
        shown = [
            settings.reading.hits if arm.searches else 1 for arm in arms if arm.searches or question.evidence
        ]
        calls += len(shown)
        characters += len(shown) * len(question.question) + sum(shown) * settings.passages.characters
    spent = costs(system, corpus, indexes=len(texts - {None}), searches=searches, readings=calls)
    counts = {"questions": len({question.id for question, *_ in asked}), "searches": searches, "calls": calls}
    return counts | {"tokens": round(characters / CHARACTERS_A_TOKEN), "seconds": spent["seconds"]}


def write_requests(ocr: Data, clean: Data | None, questions: Data, file: str | Path, **options: Any) -> int:
    """Write each distinct call to a reader that `evaluate` would make with these options, and count them.

    With `openai`, a model's name, the file is in OpenAI's batch format.
    """
    model = options.pop("openai", None)
    if options.pop("reader", None) or options.get("system"):
        raise UsageError("Requests are for a reader that runs elsewhere. Give no reader or system with them.")
    requests = Requests()
    system, plan, corpus, _ = prepared(ocr, clean, questions, **options, reader=requests)
    tasks, twins = plan.tasks(corpus.questions, system.settings), clean_documents(corpus, system.settings)[0]
    with (
        open_pipeline(
            system, corpus.ocr.values(), twins, plan, corrected_documents(corpus, system.settings)
        ) as pipeline,
        progress("Searching", len(tasks)) as advance,
    ):
        for question, arms, repeat in tasks:
            for arm, trial in pipeline.repeat(repeat).run(question, arms).items():
                if trial.error:
                    raise ModelError(
                        f'Question "{question.id}" failed, so nothing was written. {trial.error}'
                    )
                if fields := trial.details.get("fields"):
                    _name(requests.calls[fields["request"]], question.id, arm)
            advance(1)
    for probe in plan.probes:
        from reticent.eval.probes import run_probe

        run_probe(probe, system, corpus, plan.to_probe(corpus.questions), None, plan.seed)
        for call in requests.calls.values():
            if "arm" not in call:
                _name(call, "probe", probe)
    calls = (for_openai(call, model) if model else call for call in requests.calls.values())
    lines = (json.dumps(call, ensure_ascii=False) + "\n" for call in calls)
    write_atomically(Path(file), "".join(lines))
    return len(requests.calls)


def _name(call: dict[str, Any], question: str, arm: str) -> None:
    """Arms that show the same text share a request. `arm` is the first of its `arms`."""
    call.setdefault("question_id", question)
    call["arms"] = list(dict.fromkeys([call.setdefault("arm", arm), *call.get("arms", ()), arm]))
