"""What the commands of `tests.faults` have in memory when they start."""

import reticent.archive
from reticent.cli.main import build
from reticent.models.embedder import load_embedder
from reticent.text.language import detect

build()
assert load_embedder(reticent.Settings().models).dimensions
detect("Enough letters to load the language model.")
