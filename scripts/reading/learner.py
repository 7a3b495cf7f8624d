"""The reader in training: its loss, its updates and its file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from reticent.models.adapter import SIGNATURE_KEY, Head, weights_signature
from reticent.models.revisions import pin, source
from reticent.settings.pipeline import CROSS_ENCODER, ENGLISH_READER
from scripts.reading.encoder import Encoder
from scripts.reading.examples import Contrast, Example

MAX_TOKENS = 512
LOSS_WEIGHTS = torch.tensor([1.0, 1.5, 1.0])
"""The weights of the losses for the span, for answerability, and for ranking above near misses."""


@dataclass(frozen=True, slots=True)
class Base:
    """A pretrained model, how many of its layers are kept, and how many of those stay as they are."""

    name: str
    loader: Any
    layers: int
    frozen: int
    rank: int


MULTILINGUAL = Base(CROSS_ENCODER, transformers.AutoModelForSequenceClassification, 10, 3, 32)
ENGLISH = Base(ENGLISH_READER, transformers.AutoModelForQuestionAnswering, 12, 5, 16)


@dataclass(frozen=True, slots=True)
class Encoded:
    """An example as the ids of its tokens."""

    ids: Tensor
    answer: tuple[int, int] | None
    """The positions of the answer's first and last token, or None if there is no answer."""


class Learner(torch.nn.Module):
    """A pretrained encoder with the adapter and the head that are being trained."""

    def __init__(self, base: Base) -> None:
        super().__init__()
        self.base, model = base, base.loader.from_pretrained(source(base.name))
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(source(base.name)).backend_tokenizer
        self.tokenizer.enable_truncation(MAX_TOKENS, strategy="only_second")
        self.tokenizer.encode_special_tokens = True
        self.signature = weights_signature(model)
        self.encoder = Encoder(model, base.layers, base.frozen, base.rank)
        self.head = Head(model.config.hidden_size, model.config.eos_token_id)
        if hasattr(model, "qa_outputs"):
            self._take_over(model.qa_outputs.weight)

    @torch.no_grad()
    def _take_over(self, weights: Tensor) -> None:
        """Start from an extractive model's own head, in which the first token stands for no answer."""
        self.head.weight[:2], self.head.weight[3] = weights, -weights.sum(0) / 4
        # This cancels the doubt that a blank head has about a question of usual length.
        self.head.bias += 2.5

    def encode(self, contrast: Contrast) -> list[Encoded]:
        """Tokenise the examples of a contrast. Return none if the answer lies beyond the last token."""
        encoded = [self._encode(example) for example in contrast]
        return encoded if encoded[0].answer else []

    def _encode(self, example: Example) -> Encoded:
        encoding = self.tokenizer.encode(example.question, example.text)
        ids = torch.tensor(encoding.ids)
        if example.answer is None or encoding.offsets[-2][1] < example.answer.end:
            return Encoded(ids, None)
        held = [
            at
            for at, (part, (start, end)) in enumerate(
                zip(encoding.sequence_ids, encoding.offsets, strict=True)
            )
            if part == 1 and start < example.answer.end and example.answer.start < end
        ]
        return Encoded(ids, (held[0], held[-1]) if held else None)

    def outputs(self, contrast: Sequence[Encoded], states: Sequence[Tensor]) -> tuple[Tensor, ...]:
        """Return the logits of each text's starts and ends, and the logit that it answers."""
        return self.head(
            torch.nn.utils.rnn.pad_sequence([one.ids for one in contrast], True, self.head.separator),
            torch.nn.utils.rnn.pad_sequence(list(states), True),
        )

    def losses(self, contrast: Sequence[Encoded], states: Sequence[Tensor]) -> Tensor:
        """Return the three losses of a contrast, in the order of `LOSS_WEIGHTS`."""
        start, end, answerable = self.outputs(contrast, states)
        assert contrast[0].answer
        first, last = contrast[0].answer
        right, wrong = answerable[0], answerable[1:]
        return torch.stack(
            [
                -(start[0, first] + end[0, last]) / 2,
                (functional.softplus(-right) + functional.softplus(wrong).sum()) / 2,
                functional.softplus(wrong - right).sum(),
            ]
        )

    def warm_start(self, contrasts: Sequence[Sequence[Encoded]], passes: int = 4) -> None:
        """Fit the head alone. Under a blank head the adapter learns to make all tokens alike."""
        with torch.no_grad():
            states = [self.encoder([one.ids for one in contrast]) for contrast in contrasts]
            every = torch.cat([text for texts in states for text in texts])
            self.head.centre.copy_(every.mean(0).half())
            self.head.spread.copy_(every.std(0).half())
        optimiser = torch.optim.Adam(self.head.parameters(), 2e-3)
        for _ in range(passes):
            for count, at in enumerate(torch.randperm(len(contrasts)).tolist(), 1):
                (self.losses(contrasts[at], states[at]) @ LOSS_WEIGHTS).backward()
                if count % 16 == 0:
                    optimiser.step()
                    optimiser.zero_grad()
        optimiser.zero_grad()

    def accumulate(self, contrasts: Sequence[Sequence[Encoded]]) -> Tensor:
        """Add the gradient of the mean loss, a contrast at a time so that states stay in the cache."""
        total = torch.zeros(len(LOSS_WEIGHTS))
        for contrast in contrasts:
            losses = self.losses(contrast, self.encoder([one.ids for one in contrast])) / len(contrasts)
            (losses @ LOSS_WEIGHTS).backward()
            total += losses.detach()
        return total

    def save(self, path: Path) -> None:
        head = {f"head.{name}": tensor for name, tensor in self.head.state_dict().items()}
        tensors = self.encoder.factors() | head
        unfinished = path.with_suffix(".part")
        save_file(
            {name: tensor.detach().half().contiguous() for name, tensor in tensors.items()},
            unfinished,
            {
                "base_model": self.base.name,
                "revision": pin(self.base.name).commit or "",
                "layers": str(self.base.layers),
                SIGNATURE_KEY: self.signature,
            },
        )
        unfinished.replace(path)

    def load(self, path: Path) -> None:
        tensors = {name: tensor.float() for name, tensor in load_file(path).items()}
        self.encoder.restore(tensors)
        self.head.load_state_dict(
            {name: tensors.get(f"head.{name}", blank) for name, blank in self.head.state_dict().items()}
        )
