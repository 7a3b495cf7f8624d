"""Encoders, language models and OCR engines, with their pinned revisions, preparation and cache."""

import os

# Left alone, ONNX Runtime keeps an identifier of the machine and reports its use to Microsoft.
for _name in ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"):
    os.environ.setdefault(_name, "1")
