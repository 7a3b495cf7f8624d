"""An encoder's layers with a low-rank adapter, in bfloat16, which trains quickly on a processor."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

GAIN = 1.5
_STEP = 16
"""Texts are padded to a multiple of this, because each new shape of a product costs a compilation."""


class LowRank(torch.nn.Module):
    """Frozen linear layers that share an input, with a trainable change of that `rank` unless it is 0."""

    def __init__(self, layer: Any, names: Sequence[str], rank: int) -> None:
        super().__init__()
        parts = [layer.get_submodule(name) for name in names]
        self.names, self.trained = names, bool(rank)
        self.weight = torch.cat([part.weight for part in parts]).bfloat16()
        self.bias = torch.cat([part.bias for part in parts]).bfloat16()
        if rank:
            rows, columns = self.weight.shape
            self.down = torch.nn.Parameter(torch.empty(rank, columns).uniform_(-1, 1) * columns**-0.5)
            self.up = torch.nn.Parameter(torch.zeros(rows, rank))

    def forward(self, given: Tensor) -> Tensor:
        product = functional.linear(given, self.weight, self.bias)
        if not self.trained:
            return product
        return product.addmm_(given @ self.down.bfloat16().T, self.up.bfloat16().T, alpha=GAIN)

    def factors(self) -> Iterator[tuple[str, Tensor]]:
        """Yield the two factors of the change to each layer, under their names in the adapter's file."""
        if self.trained:
            for name, up in zip(self.names, self.up.chunk(len(self.names)), strict=True):
                yield f"{name}.up", up * GAIN
                yield f"{name}.down", self.down

    @torch.no_grad()
    def restore(self, factors: Mapping[str, Tensor], prefix: str) -> None:
        if self.trained:
            self.up.copy_(torch.cat([factors[f"{prefix}{name}.up"] for name in self.names]) / GAIN)
            self.down.copy_(factors[f"{prefix}{self.names[0]}.down"])


class Layer(torch.nn.Module):
    """One transformer layer, which works on several texts laid end to end."""

    def __init__(self, layer: Any, heads: int, rank: int) -> None:
        super().__init__()
        self.heads = heads
        self.project = LowRank(layer, [f"attention.self.{name}" for name in ("query", "key", "value")], rank)
        self.mix = LowRank(layer, ["attention.output.dense"], rank)
        self.widen = LowRank(layer, ["intermediate.dense"], rank)
        self.narrow = LowRank(layer, ["output.dense"], rank)
        self.first_norm, self.second_norm = layer.attention.output.LayerNorm, layer.output.LayerNorm

    def forward(self, states: Tensor, masks: list[Tensor]) -> Tensor:
        texts = self.project(states).split([len(mask) for mask in masks])
        attended = torch.cat([self._attend(text, mask) for text, mask in zip(texts, masks, strict=True)])
        states = self.first_norm(states + self.mix(attended))
        return self.second_norm(states + self.narrow(functional.gelu(self.widen(states))))

    def _attend(self, projected: Tensor, mask: Tensor) -> Tensor:
        parts = projected.view(len(projected), 3, self.heads, -1).permute(1, 2, 0, 3).contiguous()
        query, key, value = parts.unbind()
        # Three times as fast as torch's fused attention, in this precision.
        weights = torch.baddbmm(mask, query, key.mT, alpha=query.shape[-1] ** -0.5).softmax(-1)
        return (weights @ value).transpose(0, 1).reshape(len(projected), -1)


class Encoder(torch.nn.Module):
    """The first `layers` of a model, of which the first `frozen` stay as they are."""

    def __init__(self, model: Any, layers: int, frozen: int, rank: int) -> None:
        super().__init__()
        base = model.base_model.eval().requires_grad_(False)
        self.embeddings = base.embeddings
        self.layers = torch.nn.ModuleList(
            Layer(layer, model.config.num_attention_heads, rank * (number >= frozen))
            for number, layer in enumerate(base.encoder.layer[:layers])
        )

    def forward(self, texts: Sequence[Tensor]) -> Sequence[Tensor]:
        """Return the last state of each token of each text."""
        padded = [functional.pad(ids, (0, -len(ids) % _STEP), value=1) for ids in texts]
        masks = [((ids == 1) * -1e4).bfloat16() for ids in padded]
        states = torch.cat([self.embeddings(input_ids=ids[None])[0] for ids in padded]).bfloat16()
        for layer in self.layers:
            states = layer(states, masks)
        parts = states.float().split([len(ids) for ids in padded])
        return [part[: len(ids)] for part, ids in zip(parts, texts, strict=True)]

    def factors(self) -> dict[str, Tensor]:
        """Return the adapter's factors, under the names of the base model's linear layers."""
        return {
            prefix + name: factor for prefix, linear in self._linears() for name, factor in linear.factors()
        }

    def restore(self, factors: Mapping[str, Tensor]) -> None:
        for prefix, linear in self._linears():
            linear.restore(factors, prefix)

    def _linears(self) -> Iterator[tuple[str, LowRank]]:
        for number, layer in enumerate(self.layers):
            for linear in (layer.project, layer.mix, layer.widen, layer.narrow):
                yield f"encoder.layer.{number}.", linear
