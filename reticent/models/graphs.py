"""Each kind of encoder as a torch module with plain tensors in and out, to be run or exported."""

from pathlib import Path
from typing import Any

import torch
import transformers
from sentence_transformers import SentenceTransformer
from torch import Tensor

from reticent.core.errors import ModelError
from reticent.models.adapter import adapt, metadata, witness
from reticent.models.revisions import ADAPTER, revision

_LONGEST = 512


class Graph(torch.nn.Module):
    """`forward(ids, segments, mask)` returns a tuple of tensors. `mask` is None where nothing is padded."""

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
    def __init__(self, name: str, attention: str) -> None:
        model = SentenceTransformer(
            **_source(name, "model_name_or_path"),
            device="cpu",
            model_kwargs={"attn_implementation": attention},
        )
        super().__init__(
            model,
            model.tokenizer,
            model.max_seq_length,
            prompts=model.prompts,
            dimensions=len(model.encode("a", show_progress_bar=False)),
        )

    def forward(self, ids: Tensor, segments: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        inputs = self.inputs(ids, segments, torch.ones_like(ids) if mask is None else mask)
        return (self.model(inputs)["sentence_embedding"],)


class Relevance(Graph):
    """A cross-encoder's score, and the last state of each token."""

    def __init__(self, name: str, attention: str) -> None:
        super().__init__(*_pretrained(transformers.AutoModelForSequenceClassification, name, attention))

    def forward(self, ids: Tensor, segments: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        output = self.model(**self.inputs(ids, segments, mask), output_hidden_states=True)
        return output.logits[:, -1], output.hidden_states[-1]


class Reading(Graph):
    """The cross-encoder under the trained adapter."""

    def __init__(self, name: str, attention: str) -> None:
        model, tokenizer = _pretrained(transformers.AutoModelForSequenceClassification, name, attention)
        facts = metadata(ADAPTER)
        if witness(model) != facts["witness"]:
            raise ModelError(
                f'reading.encoder = "{name}" is not the model that the reader was fitted to. Name '
                f'"{facts["base_model"]}", or a folder that holds it. Other models go in reading.span_models.'
            )
        super().__init__(adapt(model, ADAPTER), tokenizer)

    def forward(self, ids: Tensor, segments: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        return self.model(ids, mask)


class Spans(Graph):
    def __init__(self, name: str, attention: str) -> None:
        super().__init__(*_pretrained(transformers.AutoModelForQuestionAnswering, name, attention))

    def forward(self, ids: Tensor, segments: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        output = self.model(**self.inputs(ids, segments, mask))
        return output.start_logits, output.end_logits


class Tags(Graph):
    def __init__(self, name: str, attention: str) -> None:
        model, tokenizer = _pretrained(transformers.AutoModelForTokenClassification, name, attention)
        super().__init__(
            model, tokenizer, labels=[label for _, label in sorted(model.config.id2label.items())]
        )

    def forward(self, ids: Tensor, segments: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        return (self.model(**self.inputs(ids, segments, mask)).logits,)


def load_graph(kind: str, name: str, attention: str) -> Graph:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    kinds = {"embedding": Embedding, "relevance": Relevance, "reading": Reading, "spans": Spans, "tags": Tags}
    return kinds[kind](name, attention).eval()


def _source(name: str, keyword: str) -> dict[str, str]:
    """The very weights that `revision` names, even if the hub has moved on."""
    folder = Path(name).expanduser()
    return {keyword: str(folder)} if folder.is_dir() else {keyword: name, "revision": revision(name)}


def _pretrained(loader: Any, name: str, attention: str) -> tuple[Any, Any]:
    source = _source(name, "pretrained_model_name_or_path")
    model, report = loader.from_pretrained(**source, attn_implementation=attention, output_loading_info=True)
    if report["missing_keys"]:
        raise ModelError(
            f'The model "{name}" was not trained for this job: it lacks {min(report["missing_keys"])}. '
            f"Name a model that {loader.__name__} loads whole."
        )
    return model, transformers.AutoTokenizer.from_pretrained(**source)
