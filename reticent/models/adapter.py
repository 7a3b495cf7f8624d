"""Makes a reader of a pretrained encoder, by merging in a low-rank adapter and adding a small head."""

import hashlib
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor

SIGNATURE_KEY = "witness"
"""The key under which an adapter's file holds the signature of the weights that it was trained on."""
_NEVER = -1e4


class Head(torch.nn.Module):
    """Turns the states of `<s> question </s></s> text </s>` into start, end and answerable logits."""

    centre: Tensor
    spread: Tensor
    naming: Tensor

    def __init__(self, width: int, separator: int) -> None:
        super().__init__()
        self.separator = separator
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        self.weight = torch.nn.Parameter(torch.zeros(4, width))
        self.bias = torch.nn.Parameter(torch.zeros(1))
        self.register_buffer("naming", torch.zeros(width + 1))

    def names(self, states: Tensor) -> Tensor:
        """Return the logit that each token belongs to a name, for a question that is read with no text."""
        return ((states - self.centre) / self.spread * self.naming[:-1]).sum(-1) + self.naming[-1]

    def forward(self, ids: Tensor, states: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return the scores of each token as a start and as an end, and the logit that the text answers."""
        standard = (states - self.centre) / self.spread
        # Not a matrix product, which the export would round to eight bits.
        start, end, mismatch, whole = ((standard * row).sum(-1) for row in self.weight.unbind())
        separators = ids == self.separator
        part = separators.long().cumsum(1)
        outside = (part != 2) | separators
        start, end = start.masked_fill(outside, _NEVER), end.masked_fill(outside, _NEVER)
        any_start, any_end = start.logsumexp(1, keepdim=True), end.logsumexp(1, keepdim=True)
        # One word of the question that the text does not bear out is enough to refuse.
        mismatch = mismatch.masked_fill(part != 0, _NEVER).logsumexp(1, keepdim=True)
        answerable = (any_start + any_end) / 4 - mismatch + whole[:, :1] + self.bias
        return (
            torch.cat([-answerable, (start - any_start)[:, 1:]], 1),
            torch.cat([-answerable, (end - any_end)[:, 1:]], 1),
            answerable[:, 0],
        )


class Adapted(torch.nn.Module):
    """An encoder with its head. It returns start scores, end scores and the logits of names.

    Over the text's tokens, start and end are log-probabilities given that the text answers. Position 0 holds
    minus the answerable logit, so a softmax over a whole row gives it the probability of no answer. The
    question, the separators and padding are ruled out.
    """

    def __init__(self, encoder: Any, head: Head) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = head

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None = None) -> tuple[Tensor, ...]:
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        start, end, _ = self.head(input_ids, states)
        return start, end, self.head.names(states)


def metadata(path: Path) -> dict[str, str]:
    """Read what an adapter's file says of it.

    That is the `base_model` and `revision` that it was trained on, their weights' signature under
    `SIGNATURE_KEY`, and the number of `layers` that it keeps.
    """
    with safe_open(path, "pt") as file:
        return file.metadata()


def weights_signature(model: Any) -> str:
    """Return a hash that tells a model's weights from any other's, whatever their precision."""
    signs = list(model.base_model.parameters())[-4].detach().flatten() > 0
    return hashlib.sha256(signs.numpy().tobytes()).hexdigest()[:16]


@torch.no_grad()
def adapt(model: Any, path: Path) -> Adapted:
    """Merge the adapter into its model, which is changed and no longer does its own job."""
    with safe_open(path, "pt") as file:
        tensors = {name: file.get_tensor(name).float() for name in file.keys()}  # noqa: SIM118
    encoder = model.base_model.float()
    encoder.encoder.layer = encoder.encoder.layer[: int(metadata(path)["layers"])]
    for name in tensors:
        if name.endswith(".up"):
            linear = name.removesuffix(".up")
            encoder.get_submodule(linear).weight += tensors[name] @ tensors[f"{linear}.down"]
    head = Head(model.config.hidden_size, model.config.eos_token_id)
    head.load_state_dict({name: tensors[f"head.{name}"] for name in head.state_dict()})
    return Adapted(encoder, head).eval()
