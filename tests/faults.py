"""Runs commands in processes of their own, and kills them, fills their disk, or gives them a cluster."""

import io
import multiprocessing
import os
import resource
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

# Forked from a process that has loaded the embedder, a command starts in a tenth of the time.
_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(["tests.preloaded"])
_PATIENCE_SECONDS = 600


def run(*args):
    """`reticent ARGS`, as a CompletedProcess."""
    return start(*args)()


def run_killed(*args, at, delay=0.0):
    """SIGKILL it `delay` seconds after step `at` (from 1) of writing to disk. False if it ended before."""
    done = start(*args, at=at, delay=delay)()
    assert done.returncode in (0, -signal.SIGKILL), done.stderr
    return done.returncode != 0


def run_on_full_disk(*args, room):
    """No file can grow beyond `room` bytes."""
    return start(*args, room=room)()


def start(*args, **faults):
    """Returns a function that waits for the result."""
    args = list(map(str, args))
    results, sender = _processes.Pipe(duplex=False)
    process = _processes.Process(target=_command, args=(args, dict(os.environ), sender), kwargs=faults)
    process.start()
    sender.close()

    def wait():
        try:
            assert results.poll(_PATIENCE_SECONDS), f"{args} hangs"
            return subprocess.CompletedProcess(args, *results.recv())
        except EOFError:
            process.join()
            return subprocess.CompletedProcess(args, process.exitcode, "", "")
        finally:
            process.kill()
            process.join()

    return wait


def _command(args, environment, sender, at=None, delay=0.0, room=None):
    from reticent.cli.main import main

    os.environ.update(environment)
    sys.argv, sys.stdout, sys.stderr = ["reticent", *args], io.StringIO(), io.StringIO()
    if at is not None:
        _die_at(at, delay)
    if room is not None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    status = 0
    try:
        main()
    except SystemExit as exit:
        status = exit.code
    except BaseException:
        sys.excepthook(*sys.exc_info())
        status = 70
    sender.send((status, sys.stdout.getvalue(), sys.stderr.getvalue()))


def _die_at(at, delay):
    """The steps: before each fsync, before and after each commit, and after each lexical write."""
    from reticent.index import lexical
    from reticent.store.database import Database

    steps = count(1)
    fsync, transaction, write = os.fsync, Database.transaction, lexical.write

    def step():
        if next(steps) == at:
            if delay:
                threading.Timer(delay, os.kill, (os.getpid(), signal.SIGKILL)).start()
            else:
                os.kill(os.getpid(), signal.SIGKILL)

    @contextmanager
    def counted(database):
        with transaction(database):
            yield
            step()
        step()

    Database.transaction = counted
    os.fsync = lambda file: (step(), fsync(file))
    lexical.write = lambda *args, **options: (write(*args, **options), step())


class Cluster:
    def __init__(self, address, client, workers):
        self.address, self.client, self.workers = address, client, workers

    @contextmanager
    def kill_a_worker_midway(self):
        """Kills the first worker that is seen at work during the block. Fails if none was."""
        over, killed = threading.Event(), []

        def watch():
            while not killed and not over.wait(0.02):
                if name := self.client.run_on_scheduler(
                    lambda dask_scheduler: next(
                        (worker.name for worker in dask_scheduler.workers.values() if worker.processing), None
                    )
                ):
                    self.workers[name].kill()
                    killed.append(name)

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            yield
        finally:
            over.set()
            watcher.join()
        assert killed, "no worker was ever at work"


@contextmanager
def cluster(folder):
    """A scheduler and two workers on loopback, started as docs/operation.md says. Each has its own cache."""
    from distributed import Client

    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    card = folder / "scheduler.json"
    with ExitStack() as stack:

        def dask(name, *args):
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *args, "--host", "127.0.0.1", "--no-dashboard"],
                env=os.environ | {"RETICENT_CACHE": str(folder / f"{name}-cache")},
                stderr=stack.enter_context((folder / f"{name}.log").open("w")),
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        private = "--dashboard-address", "127.0.0.1:0", "--scheduler-file", card
        scheduler = dask("scheduler", "scheduler", "--port", "0", *private)
        alone = "--nthreads", "1", "--no-nanny", "--local-directory", folder
        workers = {name: dask(name, "worker", "--name", name, *alone, *private) for name in ("one", "two")}
        while not card.exists():
            assert scheduler.poll() is None, (folder / "scheduler.log").read_text()
            time.sleep(0.1)
        client = stack.enter_context(Client(scheduler_file=card, set_as_default=False))
        client.wait_for_workers(2, timeout=_PATIENCE_SECONDS)
        yield Cluster(client.scheduler.address, client, workers)
