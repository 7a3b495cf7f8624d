"""Settings that decide what is found and what is answered. `docs/settings.md` describes each."""

from typing import Literal, Self

from pydantic import Field, model_validator

from reticent.settings.section import Section

EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CROSS_ENCODER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
ENGLISH_READER = "deepset/roberta-base-squad2"


class Models(Section):
    """The models of search, and how they run."""

    embedder: str = EMBEDDER
    query_prefix: str | None = None
    passage_prefix: str | None = None
    reranker: str = CROSS_ENCODER
    runtime: Literal["auto", "int8", "fp32"] = "auto"
    profile: str | None = None


class Passages(Section):
    """How documents are cut into passages."""

    cut: Literal["sentences", "words"] = "sentences"
    stories: bool = True
    tokens: int = Field(128, ge=16)
    characters: int = Field(600, ge=50)
    words: int = Field(80, ge=1)
    stride: int = Field(60, ge=1)
    embedded_tokens: int = Field(0, ge=0)
    per_vector: int = Field(1, ge=1, le=64)

    @model_validator(mode="after")
    def _no_gaps(self) -> Self:
        if self.stride > self.words:
            raise ValueError("stride is larger than words, so text between passages would be lost")
        return self


class Retrieval(Section):
    """Which retrievers run, and how deep search and reranking go."""

    lexical: Literal["ngrams", "words", "none"] = "ngrams"
    dense: bool = True
    fusion: Literal["scores", "ranks"] = "scores"
    depth: int = Field(60, ge=1, le=10_000)
    rerank: int = Field(6, ge=0, le=1000)
    rounds: int = Field(3, ge=1, le=20)
    optimism: float = Field(4, ge=-20, le=20)
    """The early-stopping margin: the reranker's logit that is assumed for the next passage in line."""

    @model_validator(mode="after")
    def _some_retriever(self) -> Self:
        if self.lexical == "none" and not self.dense:
            raise ValueError("both retrievers are off; set lexical or dense")
        return self


class Expansion(Section):
    """The ways of finding what a question's own words would miss."""

    document: bool = True
    ocr_variants: bool = False
    spelling: bool = False
    cognates: bool = False
    names: bool = True
    dates: bool = True
    languages: bool = False
    feedback: bool = False
    neighbours: bool = True
    rewordings: int = Field(0, ge=0, le=20)
    ner_model: str | None = None


class Reading(Section):
    """The reader, how much it is given, and the threshold for an answer."""

    reader: Literal["quoting", "sentence", "chat", "local"] = "quoting"
    passages: int | None = Field(None, ge=1, le=50)
    tokens: int | None = Field(None, ge=100, le=1_000_000)
    encoder: str = CROSS_ENCODER
    span_models: dict[str, str] = Field(default_factory=lambda: {"en": ENGLISH_READER})
    min_confidence: float = Field(0.6, ge=0, le=1)

    @property
    def hits(self) -> int:
        """How many passages search gives the reader. A model on a server can take more than a small one."""
        return self.passages or (20 if self.reader == "chat" else 5)

    @property
    def budget(self) -> int:
        """About how many tokens of evidence a language model is sent."""
        return self.tokens or (3000 if self.reader == "chat" else 700)
