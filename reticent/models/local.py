"""A causal or sequence-to-sequence model, run in this process by transformers."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.utils import logging

from reticent.models import usage
from reticent.models.messages import SEND_LESS, Message, PromptTooLong, Reply, Schema
from reticent.models.revisions import loading, revision, source
from reticent.runtime.errors import ModelError
from reticent.settings.chat import Chat, Format

_REPLY_TOKENS = 512
_CONTEXT_TOKENS = 4096
"""The context for a model that states no limit, such as T5. Memory grows with the square of a prompt."""
# One call at a time: sampling draws on torch's global generator.
_lock = threading.Lock()


def local_model(name: str, precision: str) -> "LocalModel":
    """Load a model, once in each process."""
    with _lock:
        return _loaded(name, precision)


class LocalModel:
    """A language model in this process. It implements `Backend`."""

    pinned = True

    def __init__(self, name: str, precision: str) -> None:
        self._name = name
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        if precision == "auto":
            native = self._device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
            precision = "bf16" if native else "fp32"
        self.identity = f"{revision(name)} {precision}"
        folder = source(name)
        with loading(name), _quietly():
            self._seq2seq = AutoConfig.from_pretrained(folder).is_encoder_decoder
            kind = AutoModelForSeq2SeqLM if self._seq2seq else AutoModelForCausalLM
            dtype = torch.bfloat16 if precision == "bf16" else torch.float32
            self._tokenizer = AutoTokenizer.from_pretrained(folder)
            self._model = kind.from_pretrained(folder, dtype=dtype).to(self._device).eval()
        self.format: Format = "short" if self._seq2seq else "lines"

    def generate(self, messages: Sequence[Message], schema: Schema | None, chat: Chat) -> Reply:
        """Reply to a prompt. Decoding ignores `schema`: the prompt describes it, and the caller checks it."""
        with _lock:
            inputs = self._encode(messages).to(self._device)
            length = inputs["input_ids"].shape[1]
            limits = getattr(self._model.config, "max_position_embeddings", None), chat.context_tokens
            limit, longest = (
                min(filter(None, limits), default=_CONTEXT_TOKENS),
                chat.max_tokens or _REPLY_TOKENS,
            )
            if length + (0 if self._seq2seq else longest) > limit:
                raise PromptTooLong(
                    f"A prompt of {length:,} tokens and its reply do not fit a context of {limit:,}. "
                    f"Raise chat.context_tokens if the model takes more, or {SEND_LESS}."
                )
            try:
                written = self._sample(inputs, chat, longest)
            except RuntimeError as error:
                raise ModelError(
                    f'The model "{self._name}" failed: {error}. If memory ran out, choose a smaller one.'
                ) from error
            usage.count(calls=1, prompt=length, completion=len(written))
            ends = self._model.generation_config.eos_token_id
            if written[-1] not in (ends if isinstance(ends, list) else [ends]):
                raise ModelError(
                    f"The model's reply was cut off after {longest:,} tokens. Raise chat.max_tokens."
                )
            text = self._tokenizer.decode(written, skip_special_tokens=True)
        return Reply(text)

    def _encode(self, messages: Sequence[Message]) -> Any:
        # Some chat templates refuse a system message, so all get one message from the user.
        prompt = "\n\n".join(message["content"] for message in messages)
        if not self._tokenizer.chat_template:
            return self._tokenizer(prompt, return_tensors="pt", verbose=False)
        return self._tokenizer.apply_chat_template(
            [{"role": "user", "content": prompt}],
            add_generation_prompt=True,
            enable_thinking=False,
            return_tensors="pt",
            return_dict=True,
        )

    def _sample(self, inputs: Any, chat: Chat, longest: int) -> list[int]:
        sampling = (
            {"do_sample": True, "temperature": chat.temperature} if chat.temperature else {"do_sample": False}
        )
        with torch.inference_mode(), torch.random.fork_rng():
            torch.manual_seed(chat.seed or 0)
            output = self._model.generate(
                **inputs,
                **sampling,
                num_beams=1,
                max_new_tokens=longest,
            )
        # The reply follows the prompt, or in a sequence-to-sequence model the start token.
        return output[0, 1 if self._seq2seq else inputs["input_ids"].shape[1] :].tolist()


@contextmanager
def _quietly() -> Iterator[None]:
    """Hide the progress bar, and the advice for a model's authors, that transformers prints on loading."""
    level, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if bars:
            logging.enable_progress_bar()


_loaded = cache(LocalModel)
