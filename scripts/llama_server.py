"""Serve a small real chat model on loopback, with llama.cpp or Ollama.

    micromamba create -y -p .llama -c conda-forge llama.cpp
    micromamba create -y -p ../ollama -c conda-forge ollama   # apart: their libraries clash
    python scripts/llama_server.py --llama .llama/bin                      # until interrupted
    python scripts/llama_server.py --llama .llama/bin -- pytest            # for the length of a command
    python scripts/llama_server.py --llama ../ollama/bin --ollama -- pytest   # the same with Ollama

The command finds the address in $RETICENT_TEST_CHAT_URL.
Its exit status becomes this script's. The GGUF file is written once, from the hub's weights, under
$RETICENT_MODELS.
"""

import argparse
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

from reticent.runtime.folders import models_folder

_LOOPBACK = "127.0.0.1"
_START_SECONDS = 180


def write_gguf(name: str, path: Path) -> None:
    """Convert a SmolLM2 model, which has the Llama architecture and a byte-level BPE vocabulary."""
    import gguf
    from huggingface_hub import snapshot_download
    from safetensors.torch import load_file

    folder = Path(snapshot_download(name, allow_patterns=["*.json", "merges.txt", "model.safetensors"]))
    config = json.loads((folder / "config.json").read_bytes())
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    draft = path.with_suffix(".draft")
    writer = gguf.GGUFWriter(draft, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    vocabulary = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(vocabulary)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in vocabulary]
    )
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for source, tensor in load_file(folder / "model.safetensors").items():
        weights = tensor.float().numpy()
        if count := heads.get(source.split(".")[-2]):
            # transformers rotates the two halves of a head; llama.cpp rotates neighbouring pairs.
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
        target = names.get_name(source, try_suffixes=[".weight"])
        writer.add_tensor(target, gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    draft.replace(path)


def free_port() -> int:
    with socket.create_server((_LOOPBACK, 0)) as listener:
        return int(listener.getsockname()[1])


def wait_until_ready(server: subprocess.Popen[bytes], port: int, route: str, log: Path) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        connection = HTTPConnection(_LOOPBACK, port, timeout=5)
        try:
            connection.request("GET", route)
            if connection.getresponse().status == 200:
                return
        except OSError:
            pass  # not listening yet
        finally:
            connection.close()
        time.sleep(0.2)
    sys.exit(f"The server did not start. See {log}.")


@contextmanager
def running(command: list[str], environment: dict[str, str], log: Path) -> Iterator[subprocess.Popen[bytes]]:
    """Run a server for the length of the block, with its output in the log."""
    with log.open("wb") as output:
        server = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
    try:
        yield server
    finally:
        server.terminate()
        server.wait()


@contextmanager
def llama_cpp(program: str, path: Path, given: argparse.Namespace) -> Iterator[subprocess.Popen[bytes]]:
    """Serve the model with llama.cpp for the length of the block."""
    log = path.with_suffix(".log")
    options = f"--host {_LOOPBACK} --port {given.port} --threads {given.threads} --ctx-size {given.context}"
    # With its prompt cache on, a reply depends on the requests before it.
    repeatable = "--parallel 1 --no-cache-prompt --cache-ram 0"
    command = [program, "--model", str(path), *options.split(), *repeatable.split()]
    with running(command, dict(os.environ), log) as server:
        wait_until_ready(server, given.port, "/health", log)
        yield server


@contextmanager
def ollama(program: str, path: Path, given: argparse.Namespace) -> Iterator[subprocess.Popen[bytes]]:
    """Serve the model with Ollama, in a home of its own so that the user's models are left alone."""
    log = path.with_suffix(".log")
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {
            "HOME": home,
            "OLLAMA_MODELS": f"{home}/models",
            "OLLAMA_HOST": f"{_LOOPBACK}:{given.port}",
            "OLLAMA_CONTEXT_LENGTH": str(given.context),
            "OLLAMA_NO_CLOUD": "1",
        }
        recipe = Path(home, "Modelfile")
        recipe.write_text(f'FROM "{path}"\nPARAMETER num_thread {given.threads}\n', encoding="utf-8")
        with running([program, "serve"], environment, log) as server:
            wait_until_ready(server, given.port, "/api/version", log)
            command = [program, "create", given.model, "--file", str(recipe)]
            created = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
            if created.returncode:
                sys.exit(f"Ollama could not import {path}: {created.stderr}")
            yield server


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--llama", help="the folder that holds the server's program (default: on the PATH)")
    parser.add_argument("--ollama", action="store_true", help="serve with Ollama in place of llama.cpp")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a SmolLM2 model")
    parser.add_argument("--port", type=int, default=free_port(), help="default: a free one")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--context", type=int, default=4096, help="in tokens")
    parser.add_argument("command", nargs="*")
    arguments = parser.parse_args()

    name, serve = ("ollama", ollama) if arguments.ollama else ("llama-server", llama_cpp)
    program = shutil.which(name, path=arguments.llama)
    if not program:
        sys.exit(f"{name} was not found. Install it from conda-forge, and give --llama its bin.")
    path = models_folder() / f"{arguments.model.replace('/', '--')}.gguf"
    if not path.exists():
        write_gguf(arguments.model, path)

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    url = f"http://{_LOOPBACK}:{arguments.port}/v1"
    try:
        with serve(program, path, arguments) as server:
            print(f"Serving {arguments.model} at {url}", file=sys.stderr)
            if not arguments.command:
                return server.wait()
            return subprocess.call(arguments.command, env=os.environ | {"RETICENT_TEST_CHAT_URL": url})
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


if __name__ == "__main__":
    sys.exit(main())
