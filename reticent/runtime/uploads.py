"""Copies folders to a cluster's workers, also to those that join later. It needs Dask."""

import hashlib
import io
import shutil
import uuid
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from distributed import WorkerPlugin


class _Upload(WorkerPlugin):
    """Unpacks a folder on each worker. Nothing may be writing to the folder meanwhile."""

    def __init__(self, folder: Path, arrived: Callable[[Path, Path], None]) -> None:
        self._folder, self._arrived = folder, arrived
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as files:
            for path in sorted(folder.rglob("*")):
                if path.is_file() and not path.name.endswith((".lock", "-shm")):
                    files.write(path, path.relative_to(folder))
        self._content = packed.getvalue()

    def setup(self, worker: Any) -> None:
        copy = Path(worker.local_directory) / hashlib.sha256(self._content).hexdigest()[:32]
        if not copy.is_dir():
            draft = copy.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)
            with zipfile.ZipFile(io.BytesIO(self._content)) as files:
                files.extractall(draft)
            draft.rename(copy)
        self._arrived(self._folder, copy)


@contextmanager
def uploaded(client: Any, folders: Sequence[Path], arrived: Callable[[Path, Path], None]) -> Iterator[None]:
    """Give every worker the folders during this block. Each calls `arrived` with a folder and its copy."""

    def take_back(name: str) -> None:
        with suppress(OSError):  # A scheduler that has gone holds nothing.
            client.unregister_worker_plugin(name)

    with ExitStack() as stack:
        for folder in dict.fromkeys(folders):
            name = f"reticent-{uuid.uuid4().hex}"
            client.register_plugin(_Upload(folder, arrived), name)
            stack.callback(take_back, name)
        yield
