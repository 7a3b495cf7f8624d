"""Tiny random models of other kinds give what sentence-transformers itself gives."""

import shutil

import numpy as np
import pytest
import torch
import transformers
from sentence_transformers import SentenceTransformer, models
from tokenizers import Tokenizer, pre_tokenizers, processors
from tokenizers.models import WordLevel

from reticent import Settings
from reticent.models import network, revisions
from reticent.models import onnx_export as export
from reticent.models.embedder import Embedder
from reticent.models.pairs import text_tokens, windows

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "ask", "text", "who", "built", "the", "bridge", "town"]
TEXTS = ["who built the bridge", "the town built the bridge the town"]
SIZE = {
    "vocab_size": len(WORDS),
    "hidden_size": 32,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "intermediate_size": 32,
}


def tokenizer():
    made = Tokenizer(WordLevel({word: id for id, word in enumerate(WORDS)}, "[UNK]"))
    made.pre_tokenizer = pre_tokenizers.Whitespace()
    made.post_processor = processors.TemplateProcessing(
        "[CLS] $A [SEP]", "[CLS] $A [SEP] $B:1 [SEP]:1", [("[CLS]", 2), ("[SEP]", 3)]
    )
    return made


def encoder(folder, kind="bert", **pooling):
    transformers.AutoModel.from_config(transformers.AutoConfig.for_model(kind, **SIZE)).save_pretrained(
        folder
    )
    special = {"pad_token": "[PAD]", "cls_token": "[CLS]", "sep_token": "[SEP]", "unk_token": "[UNK]"}
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer(), **special).save_pretrained(folder)
    return [models.Transformer(str(folder), max_seq_length=64), models.Pooling(32, **pooling)]


KINDS = {
    "mpnet": lambda folder: encoder(folder, "mpnet"),
    "deberta": lambda folder: encoder(folder, "deberta-v2"),
    "unprompted": lambda folder: encoder(folder, include_prompt=False),
    "router": lambda folder: [models.Router.for_query_document(encoder(folder / "q"), encoder(folder / "d"))],
    "static": lambda folder: [models.StaticEmbedding(tokenizer(), embedding_dim=32)],
}


@pytest.mark.parametrize("runtime", ["fp32", "int8"])
@pytest.mark.parametrize("kind", KINDS)
def test_an_embedder_agrees_with_the_library(tmp_path, monkeypatch, kind, runtime):
    def exported_here(kind, name):
        (folder := tmp_path / kind).mkdir()
        export.export(kind, name, folder)
        return folder

    monkeypatch.setattr(network, "exported", exported_here)
    torch.manual_seed(0)
    theirs = SentenceTransformer(
        modules=KINDS[kind](tmp_path / "parts"), prompts={"query": "ask ", "document": "text "}
    )
    theirs.save(str(tmp_path / "model"), create_model_card=False)
    ours = Embedder(
        Settings().changed({"models": {"embedder": str(tmp_path / "model"), "runtime": runtime}}).models
    )
    for own, library in (ours.questions, theirs.encode_query), (ours.passages, theirs.encode_document):
        cosines = (own(TEXTS) * library(TEXTS, normalize_embeddings=True)).sum(axis=1)
        assert cosines.min() > (0.9999 if runtime == "fp32" else 0.995)


def test_a_large_vocabulary_is_exported_with_the_values_that_onnx_runtime_gives_it(tmp_path, monkeypatch):
    torch.manual_seed(0)
    SentenceTransformer(modules=encoder(tmp_path / "parts")).save(str(tmp_path / "model"))
    vectors = []
    for rows in 10_000, 2:
        monkeypatch.setattr(export, "_LARGE_TABLE", rows)
        (folder := tmp_path / str(rows)).mkdir()
        export.export("embedding", str(tmp_path / "model"), folder)
        vectors.append(network._Int8(folder).run(tokenizer().encode_batch(TEXTS)))
    assert np.array_equal(*vectors)


def test_every_window_gives_the_text_its_own_segment():
    model = type("Model", (), {"tokenizer": tokenizer(), "facts": {"max_tokens": 48}})
    parts = windows(model, "who built", "the town " * 60)
    assert len(parts) > 2 and all(np.all(np.array(part.type_ids)[text_tokens(part)] == 1) for part in parts)


def test_a_models_identity_is_that_of_its_weights(tmp_path):
    encoder(tmp_path / "one")
    copy = shutil.copytree(tmp_path / "one", tmp_path / "copy")
    (copy / ".cache/huggingface").mkdir(parents=True)
    for name in "README.md", ".cache/huggingface/config.json":
        (copy / name).write_text("Changed today.")
    encoder(tmp_path / "other")
    one, same, other = (network.identity(str(tmp_path / name), "int8") for name in ("one", "copy", "other"))
    assert one == same != other


def test_a_hub_model_is_the_same_by_its_pin_and_as_a_folder():
    name = Settings().models.embedder
    commit = revisions.pin(name).commit
    assert commit == "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    assert (
        revisions.revision(f"{name}@{commit}")
        == revisions.revision(str(revisions.source(name)))
        == revisions.revision(name)
    )
