"""Shows what an evaluation would ask of its reader: as an estimate, or written out for a batch."""

from pathlib import Path
from typing import Any

from reticent.corpora.in_memory import Data
from reticent.eval.arms.table import ARMS
from reticent.eval.probes import run_probe
from reticent.eval.running.experiment import Experiment
from reticent.eval.systems.request_files import Requests, for_openai
from reticent.generation.readers.budget import CHARACTERS_A_TOKEN
from reticent.runtime.errors import ModelError, UsageError
from reticent.runtime.files import json_lines, write_atomically
from reticent.runtime.progress import progress


def plan_evaluation(ocr: Data, clean: Data | None, questions: Data, **options: Any) -> dict[str, int]:
    """Estimate what `evaluate` would take with the same arguments, without running a model.

    The result has upper estimates of the `questions`, `searches`, `calls` to the reader, `tokens`, and
    Reticent's own `seconds`. Probes are not counted.
    """
    experiment = Experiment.of(ocr, clean, questions, **options)
    system, plan, settings = experiment.system, experiment.plan, experiment.system.settings
    asked, texts = (
        plan.tasks(experiment.corpus.questions, settings),
        {ARMS[arm].searches for arm in plan.arms},
    )
    searches = calls = characters = 0
    for question, names, _ in asked:
        # Arms that differ in nothing but their description share one reading.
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
    spent = experiment.costs(indexes=len(texts - {None}), searches=searches, readings=calls)
    counts = {"questions": len({question.id for question, *_ in asked}), "searches": searches, "calls": calls}
    return counts | {"tokens": round(characters / CHARACTERS_A_TOKEN), "seconds": spent["seconds"]}


def write_requests(ocr: Data, clean: Data | None, questions: Data, file: str | Path, **options: Any) -> int:
    """Write each distinct call that `evaluate` would make to a reader into `file`, and return their number.

    `options` are those of `evaluate`. With the option `openai`, a model's name, the file is in OpenAI's batch
    format. Give the replies to `evaluate` as `replies`.
    """
    model = options.pop("openai", None)
    if options.pop("reader", None) or options.get("system"):
        raise UsageError("Requests are for a reader that runs elsewhere. Give no reader or system with them.")
    requests = Requests()
    experiment = Experiment.of(ocr, clean, questions, **options, reader=requests).reread()
    system, plan, corpus = experiment.system, experiment.plan, experiment.corpus
    tasks = plan.tasks(corpus.questions, system.settings)
    with experiment.pipeline() as pipeline, progress("Searching", len(tasks)) as advance:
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
        run_probe(probe, system, corpus, plan.to_probe(corpus.questions), None, plan.seed)
        for call in requests.calls.values():
            if "arm" not in call:
                _name(call, "probe", probe)
    calls = (for_openai(call, model) if model else call for call in requests.calls.values())
    write_atomically(Path(file), json_lines(calls))
    return len(requests.calls)


def _name(call: dict[str, Any], question: str, arm: str) -> None:
    """Note the question and the arms that a request serves. `arm` is the first of its `arms`."""
    call.setdefault("question_id", question)
    call["arms"] = list(dict.fromkeys([call.setdefault("arm", arm), *call.get("arms", ()), arm]))
