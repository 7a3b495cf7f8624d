"""Wraps each kind of encoder in a torch module with plain tensors in and out, to be run or exported."""

from typing import Any

import torch
import transformers
from torch import Tensor

from reticent.models.adapter import SIGNATURE_KEY, Adapted, adapt, metadata, weights_signature
from reticent.models.revisions import ADAPTERS, source
from reticent.runtime.errors import ModelError

_LONGEST, _LONGEST_STATIC = 512, 1 << 16


class Graph(torch.nn.Module):
    """A model with its tokenizer.

    `forward(ids, segments, mask)` returns a tuple of tensors. `mask` is None where nothing is padded.
    """

    def __init__(self, model: Any, tokenizer: Any, max_tokens: int | None = None, **facts: Any) -> None:
        super().__init__()
        self.model = model.float().eval()
        self.tokenizer = tokenizer
        self.segmented = "token_type_ids" in tokenizer.model_input_names
        self.facts = {"max_tokens": max_tokens or min(tokenizer.model_max_length, _LONGEST), **facts}

    def inputs(self, ids: Tensor, segments: Tensor, mask: Tensor | None) -> dict[str, Any]:
        return {"input_ids": ids, "attention_mask": mask} | (
            {"token_type_ids": segments} if self.segmented else {}
        )


class Embedding(Graph):
    """A sentence-transformers model, for either questions or documents. `segments` marks the prompt."""

    def __init__(self, name: str, attention: str | None, task: str = "document") -> None:
        from sentence_transformers import SentenceTransformer

        whole = SentenceTransformer(str(source(name)), device="cpu", model_kwargs=_attending(attention))
        modules = [part for module in whole for part in _routed(module, task)]
        static = isinstance(bag := getattr(modules[0], "embedding", None), torch.nn.EmbeddingBag)
        tokenizer = modules[0].tokenizer
        if static:
            tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer)
            modules[0] = torch.nn.Embedding.from_pretrained(bag.weight)  # type: ignore[union-attr]
        super().__init__(
            torch.nn.ModuleList(modules),
            tokenizer,
            _LONGEST_STATIC if static else modules[0].max_seq_length,
            prompts=whole.prompts,
            routed=any(hasattr(module, "sub_modules") for module in whole),
            static=static,
        )
        self.facts["dimensions"] = self(*torch.zeros((2, 1, 2), dtype=torch.long))[0].shape[1]

    def forward(self, ids: Tensor, segments: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        mask = torch.ones_like(ids) if mask is None else mask
        features = self.inputs(ids, torch.zeros_like(ids), mask)
        for module in self.model:
            if isinstance(module, torch.nn.Embedding):
                features["sentence_embedding"] = (module(ids) * mask[..., None]).sum(1) / mask.sum(1, True)
                continue
            if not getattr(module, "include_prompt", True):
                features["attention_mask"] = mask * (1 - segments)
            features = module(features)
        return (features["sentence_embedding"],)


def _routed(module: Any, task: str) -> list[Any]:
    """Return the modules that serve a task. A Router has separate ones for questions and for documents."""
    return (
        list(module.sub_modules[module._resolve_route(task, "text")])
        if hasattr(module, "sub_modules")
        else [module]
    )


class Relevance(Graph):
    """A cross-encoder that scores a text for a question."""

    def __init__(self, name: str, attention: str | None) -> None:
        super().__init__(*_pretrained(transformers.AutoModelForSequenceClassification, name, attention))

    def forward(self, ids: Tensor, segments: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        return (self.model(**self.inputs(ids, segments, mask)).logits[:, -1],)


class Reading(Graph):
    """The cross-encoder with the trained adapter that makes it the default reader."""

    def __init__(self, name: str, attention: str | None) -> None:
        model, tokenizer = _pretrained(transformers.AutoModelForSequenceClassification, name, attention)
        facts = metadata(ADAPTERS["reading"])
        if weights_signature(model) != facts[SIGNATURE_KEY]:
            raise ModelError(
                f'reading.encoder = "{name}" is not the model that the reader was fitted to. Name '
                f'"{facts["base_model"]}", or a folder that holds it. Other models go in reading.span_models.'
            )
        super().__init__(adapt(model, ADAPTERS["reading"]), tokenizer)

    def forward(self, ids: Tensor, segments: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        return self.model(ids, mask)


class Spans(Graph):
    """Any extractive question-answering model. The default one for English gets its trained adapter."""

    def __init__(self, name: str, attention: str | None) -> None:
        model, tokenizer = _pretrained(transformers.AutoModelForQuestionAnswering, name, attention)
        known = weights_signature(model) == metadata(ADAPTERS["spans"])[SIGNATURE_KEY]
        super().__init__(adapt(model, ADAPTERS["spans"]) if known else model, tokenizer)

    def forward(self, ids: Tensor, segments: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        if isinstance(self.model, Adapted):
            return self.model(ids, mask)[:2]
        output = self.model(**self.inputs(ids, segments, mask))
        return output.start_logits, output.end_logits


class Tags(Graph):
    """A token-classification model, which finds named entities."""

    def __init__(self, name: str, attention: str | None) -> None:
        model, tokenizer = _pretrained(transformers.AutoModelForTokenClassification, name, attention)
        super().__init__(
            model, tokenizer, labels=[label for _, label in sorted(model.config.id2label.items())]
        )

    def forward(self, ids: Tensor, segments: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        return (self.model(**self.inputs(ids, segments, mask)).logits,)


def load_graph(kind: str, name: str, attention: str | None) -> Graph:
    """Load a model for one kind of job. `attention` names an implementation, or is None for any."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    kinds = {"embedding": Embedding, "relevance": Relevance, "reading": Reading, "spans": Spans, "tags": Tags}
    return (Embedding(name, attention, "query") if kind == "query" else kinds[kind](name, attention)).eval()


def _attending(attention: str | None) -> dict[str, str]:
    """Return the arguments that choose an attention. Without them, transformers takes the fastest one."""
    return {"attn_implementation": attention} if attention else {}


def _pretrained(loader: Any, name: str, attention: str | None) -> tuple[Any, Any]:
    """Load a model and its tokenizer, and refuse one that lacks the weights for this job."""
    model, report = loader.from_pretrained(source(name), **_attending(attention), output_loading_info=True)
    if report["missing_keys"]:
        raise ModelError(
            f'The model "{name}" was not trained for this job: it lacks {min(report["missing_keys"])}. '
            f"Name a model that {loader.__name__} loads whole."
        )
    return model, transformers.AutoTokenizer.from_pretrained(source(name))
