"""The cross-encoder's layers, rebuilt to train quickly on a processor.

Texts lie end to end, so nothing is padded. The frozen weights multiply in eight bits, forwards and
backwards, which also accustoms the adapter to the rounding of the int8 export.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

RANK = 16
GAIN = 2.0


def _packed(weight: Tensor, bias: Tensor | None) -> Any:
    # Seven bits, as in the export.
    scales = weight.abs().amax(1).double() / 63
    zeros = torch.zeros(len(weight), dtype=torch.long)
    return torch.ops.quantized.linear_prepack(
        torch.quantize_per_channel(weight.contiguous(), scales, zeros, 0, torch.qint8), bias
    )


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, given: Tensor, down: Tensor, up: Tensor, linear: "LowRank") -> Tensor:
        narrow = given @ down.T
        context.save_for_backward(given, narrow, down, up)
        context.linear = linear
        return linear.frozen(given).addmm_(narrow, up.T, alpha=GAIN)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        given, narrow, down, up = context.saved_tensors
        back = (gradient @ up).mul_(GAIN)
        passed = None
        if context.needs_input_grad[0]:
            # Tokens' gradients differ by orders of magnitude: on one scale most would round to nothing.
            size = (gradient.amax(1, keepdim=True) - gradient.amin(1, keepdim=True)).clamp_(min=1e-20)
            passed = torch.ops.quantized.linear_dynamic(gradient / size, context.linear.transposed, False)
            passed.mul_(size).addmm_(back, down)
        return passed, back.T @ given, (narrow.T @ gradient).T * GAIN, None


class LowRank(torch.nn.Module):
    """Linear layers that read the same input, frozen and joined, with a change of low rank if `trained`."""

    def __init__(self, layer: Any, names: Sequence[str], trained: bool) -> None:
        super().__init__()
        parts = [layer.get_submodule(name) for name in names]
        weight = torch.cat([part.weight for part in parts])
        self.names, self.trained = names, trained
        self.packed = _packed(weight, torch.cat([part.bias for part in parts]))
        if trained:
            self.transposed = _packed(weight.T, None)
            rank, bound = RANK * min(len(parts), 2), weight.shape[1] ** -0.5
            self.down = torch.nn.Parameter(torch.empty(rank, weight.shape[1]).uniform_(-bound, bound))
            self.up = torch.nn.Parameter(torch.zeros(len(weight), rank))

    def frozen(self, given: Tensor) -> Tensor:
        return torch.ops.quantized.linear_dynamic(given, self.packed, False)

    def forward(self, given: Tensor) -> Tensor:
        return _Product.apply(given, self.down, self.up, self) if self.trained else self.frozen(given)

    def factors(self) -> Iterator[tuple[str, Tensor]]:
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
    def __init__(self, layer: Any, heads: int, trained: bool) -> None:
        super().__init__()
        self.heads = heads
        self.project = LowRank(
            layer, [f"attention.self.{name}" for name in ("query", "key", "value")], trained
        )
        self.mix = LowRank(layer, ["attention.output.dense"], trained)
        self.widen = LowRank(layer, ["intermediate.dense"], trained)
        self.narrow = LowRank(layer, ["output.dense"], trained)
        self.first_norm, self.second_norm = layer.attention.output.LayerNorm, layer.output.LayerNorm

    def forward(self, states: Tensor, lengths: list[int]) -> Tensor:
        attended = torch.cat([self._attend(text) for text in self.project(states).split(lengths)])
        states = self.first_norm(states + self.mix(attended))
        return self.second_norm(states + self.narrow(functional.gelu(self.widen(states))))

    def _attend(self, projected: Tensor) -> Tensor:
        parts = projected.view(1, len(projected), 3, self.heads, -1).unbind(2)
        attended = functional.scaled_dot_product_attention(*(part.transpose(1, 2) for part in parts))
        return attended.transpose(1, 2).reshape(len(projected), -1)


class Encoder(torch.nn.Module):
    """The first `layers` of a model, of which the first `frozen` stay as they are."""

    def __init__(self, model: Any, layers: int, frozen: int) -> None:
        super().__init__()
        torch.backends.quantized.engine = "onednn"
        base = model.base_model.eval().requires_grad_(False)
        self.embeddings = base.embeddings
        self.layers = torch.nn.ModuleList(
            Layer(layer, model.config.num_attention_heads, number >= frozen)
            for number, layer in enumerate(base.encoder.layer[:layers])
        )

    def forward(self, texts: Sequence[Tensor]) -> Sequence[Tensor]:
        lengths = [len(ids) for ids in texts]
        states = torch.cat([self.embeddings(input_ids=ids[None])[0] for ids in texts])
        for layer in self.layers:
            states = layer(states, lengths)
        return states.split(lengths)

    def factors(self) -> dict[str, Tensor]:
        """Under the names of the base model's linear layers."""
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
