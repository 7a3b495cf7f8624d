"""Answers from noisy OCR archives, with a quote for every answer and a reason for every refusal.

These names are the whole public API. Each is imported on first use.
"""

import importlib
from typing import TYPE_CHECKING

_HOMES = {
    "Answer": "records.answers",
    "Archive": "archive",
    "Document": "records.documents",
    "Drafting": "calibration.drafting",
    "Evaluation": "eval.runs.run_folder",
    "Filters": "records.evidence",
    "Labelling": "calibration.labelling",
    "ReticentError": "runtime.errors",
    "Settings": "settings",
    "build_corpus": "corpora.newspapers.benchmark",
    "build_twins": "corpora.synthetic.building",
    "bundle_models": "models.preparing",
    "calibrate": "calibration.calibrating",
    "compare": "eval.runs.comparison",
    "evaluate": "eval.runs.evaluation",
    "fit": "fitting.fit",
    "noise_curve": "eval.runs.curve",
    "plan_evaluation": "eval.runs.preview",
    "write_requests": "eval.runs.preview",
    "plan_sweep": "eval.sweep.sweeping",
    "rescore": "eval.runs.rescoring",
    "run_demo": "eval.demo",
    "save_gathering": "server.dossier",
    "serve": "server.app",
    "serve_assistants": "server.assistants",
    "sweep": "eval.sweep.sweeping",
    "write_twins": "corpora.corrected",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from reticent.archive import Archive as Archive
    from reticent.calibration.calibrating import calibrate as calibrate
    from reticent.calibration.drafting import Drafting as Drafting
    from reticent.calibration.labelling import Labelling as Labelling
    from reticent.corpora.corrected import write_twins as write_twins
    from reticent.corpora.newspapers.benchmark import build_corpus as build_corpus
    from reticent.corpora.synthetic.building import build_twins as build_twins
    from reticent.eval.demo import run_demo as run_demo
    from reticent.eval.runs.comparison import compare as compare
    from reticent.eval.runs.curve import noise_curve as noise_curve
    from reticent.eval.runs.evaluation import evaluate as evaluate
    from reticent.eval.runs.preview import plan_evaluation as plan_evaluation
    from reticent.eval.runs.preview import write_requests as write_requests
    from reticent.eval.runs.rescoring import rescore as rescore
    from reticent.eval.runs.run_folder import Evaluation as Evaluation
    from reticent.eval.sweep.sweeping import plan_sweep as plan_sweep
    from reticent.eval.sweep.sweeping import sweep as sweep
    from reticent.fitting.fit import fit as fit
    from reticent.models.preparing import bundle_models as bundle_models
    from reticent.records.answers import Answer as Answer
    from reticent.records.documents import Document as Document
    from reticent.records.evidence import Filters as Filters
    from reticent.runtime.errors import ReticentError as ReticentError
    from reticent.server.app import serve as serve
    from reticent.server.assistants import serve_assistants as serve_assistants
    from reticent.server.dossier import save_gathering as save_gathering
    from reticent.settings import Settings as Settings
else:
    # Hidden from type checkers, which would otherwise let any misspelt name pass.
    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'reticent' has no attribute {name!r}")
        return getattr(importlib.import_module(f"reticent.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(_HOMES)
