"""Serve a small real chat model on loopback with llama.cpp.

    micromamba create -y -p .llama -c conda-forge llama.cpp
    python scripts/llama_server.py --llama .llama/bin                  # until interrupted
    python scripts/llama_server.py --llama .llama/bin -- pytest        # for the length of a command

The command finds the address in $RETICENT_TEST_CHAT_URL, and its exit status becomes this script's.
The GGUF file is written once, from the hub's weights, under $RETICENT_MODELS.
"""

import argparse
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path

from reticent.core.folders import models_folder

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


def wait_until_ready(server: subprocess.Popen[bytes], port: int, log: Path) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        connection = HTTPConnection(_LOOPBACK, port, timeout=5)
        try:
            connection.request("GET", "/health")
            if connection.getresponse().status == 200:
                return
        except OSError:
            pass  # not listening yet
        finally:
            connection.close()
        time.sleep(0.2)
    sys.exit(f"llama-server did not start. See {log}.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--llama", help="the folder that holds llama-server (default: on the PATH)")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a SmolLM2 model")
    parser.add_argument("--port", type=int, help="default: a free one")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("command", nargs="*")
    arguments = parser.parse_args()

    program = shutil.which("llama-server", path=arguments.llama)
    if not program:
        sys.exit("llama-server was not found. Install llama.cpp from conda-forge, and give --llama its bin.")
    path = models_folder() / f"{arguments.model.replace('/', '--')}.gguf"
    if not path.exists():
        write_gguf(arguments.model, path)

    port, log = arguments.port or free_port(), path.with_suffix(".log")
    options = f"--host {_LOOPBACK} --port {port} --threads {arguments.threads} --ctx-size 4096 --parallel 1"
    # With its prompt cache on, a reply depends on the requests before it.
    repeatable = ["--no-cache-prompt", "--cache-ram", "0"]
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    with log.open("wb") as output:
        server = subprocess.Popen(
            [program, "--model", str(path), *options.split(), *repeatable], stdout=output, stderr=output
        )
    try:
        wait_until_ready(server, port, log)
        url = f"http://{_LOOPBACK}:{port}/v1"
        print(f"Serving {arguments.model} at {url}", file=sys.stderr)
        if not arguments.command:
            return server.wait()
        return subprocess.call(arguments.command, env=os.environ | {"RETICENT_TEST_CHAT_URL": url})
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    finally:
        server.terminate()
        server.wait()


if __name__ == "__main__":
    sys.exit(main())
