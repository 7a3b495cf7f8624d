"""Fit the probe that reads off where the unchanged cross-encoder looks for an answer.

python -m scripts.reading.probe OPEN_DATA
"""

import json
import random
import sys
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from reticent.models.network import load_network
from reticent.models.pairs import text_tokens, windows
from reticent.models.revisions import PROBE
from scripts.reading import newspapers, wikipedia
from scripts.reading.learner import BASE

EXAMPLES, PENALTY = 1400, 25


def main(open_data: Path) -> None:
    chance, network = random.Random(0), load_network("relevance", BASE, "int8")
    sources = wikipedia.contrasts(open_data, (400, 600), chance), newspapers.contrasts(chance)
    examples = [contrast[0] for source in sources for contrast in islice(source, EXAMPLES)]
    parts = [windows(network, example.question, example.text)[0] for example in examples]
    rows, wanted = [], []
    for example, part, (_, states) in zip(examples, parts, network.run(parts), strict=True):
        places = text_tokens(part)
        starts, ends = np.array(part.offsets)[places].T
        if (gold := (starts < example.answer.end) & (example.answer.start < ends)).any():
            rows.append(states[places] - states[places].mean(axis=0))
            wanted.append(gold / gold.sum())
    sizes = list(map(len, rows))
    firsts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    table, shares = np.concatenate(rows), np.concatenate(wanted)
    table /= (spread := table.std(axis=0) + 1e-6)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        """Of a softmax over each text's tokens, against equal shares for those of its answer."""
        scores = (table @ weights.astype(np.float32)).astype(float)
        scores -= np.maximum.reduceat(scores, firsts)[owner]
        scores -= np.log(np.add.reduceat(np.exp(scores), firsts))[owner]
        slope = (np.exp(scores) - shares).astype(np.float32) @ table
        return PENALTY * weights @ weights - shares @ scores, slope + 2 * PENALTY * weights

    found = minimize(loss, np.zeros(table.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 100}).x
    PROBE.write_text(json.dumps((found / spread).round(2).tolist()) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
