"""Tells from a server's count of tokens whether it cut a prompt without an error, as Ollama does."""

import regex

OLLAMA_CONTEXT = 4096
"""Ollama's smallest default context, in tokens."""

_WORD = regex.compile(r"[\p{L}\p{M}]+|\p{N}+")
_SMALLEST_CONTEXT = 512
_NEARLY = 8
_MOST_CHARACTERS_A_TOKEN = 5


def fewest_tokens(prompt: str) -> int:
    """Return a lower bound on the tokens of a prompt for any usual tokeniser: one for each word or number."""
    return len(_WORD.findall(prompt))


def was_cut(prompt: str, read: int, context: int | None) -> bool:
    """Say whether a server cut the prompt, given that it `read` so many tokens. Its `context` may be unknown.

    A count may include a model's thoughts, so a large one proves nothing. A tiny one is a placeholder.
    """
    if _SMALLEST_CONTEXT <= read < fewest_tokens(prompt):
        return True
    if context is None:
        return False
    # Some versions of Ollama cut to the whole context, and others to half of it.
    halved = abs(read - context // 2) <= _NEARLY and len(prompt) > _MOST_CHARACTERS_A_TOKEN * read
    return halved or context - _NEARLY <= read <= context
