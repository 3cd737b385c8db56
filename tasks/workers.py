"""Worker processes. Each is a joblib (loky) executor of its own, so that one death fails one call and no other."""

import functools
import gc
import importlib
import multiprocessing
import multiprocessing.util
import os
import signal
import sys
import threading
import time
from collections.abc import Generator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import psutil
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor, process_executor

from .errors import SamewareError
from .settings import Limits

THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS")
# Threads that spin while they wait are many times slower as soon as anything else needs a core.
ENVIRONMENT = {"OMP_WAIT_POLICY": "PASSIVE", "TOKENIZERS_PARALLELISM": "false"}


class Call(NamedTuple):
    """A function by name, so that only the worker has to import it."""

    module: str
    function: str
    arguments: tuple[Any, ...] = ()

    def find(self) -> Any:
        return getattr(importlib.import_module(self.module, __package__), self.function)

    def __call__(self) -> Any:
        return self.find()(*self.arguments)


class WorkerError(SamewareError):
    """The worker died, or was stopped at a limit."""


class Worker:
    def __init__(self, threads: int) -> None:
        # A Dask worker is a daemon, which may not have children. Ours follow their parent out.
        multiprocessing.current_process().daemon = False
        environment = dict.fromkeys(THREAD_VARIABLES, str(threads)) | ENVIRONMENT
        self._executor = ProcessPoolExecutor(1, initializer=_enter, initargs=(os.getpid(),), env=environment)
        self._executor.submit(os.getpid)
        _stop_all_at_exit()
        self._process = psutil.Process(next(iter(self._executor._processes)))
        self.threads = threads
        self.prepared: dict[Call, Future[None]] = {}
        self.peak_bytes = 0
        self.stopped = False

    @property
    def alive(self) -> bool:
        with suppress(psutil.Error):
            return not self.stopped and self._process.status() != psutil.STATUS_ZOMBIE
        return False

    def prepare(self, setup: Call) -> Future[None]:
        """Start the imports or the model load that later calls need."""
        if setup not in self.prepared:
            self.prepared[setup] = self._executor.submit(_prepare, setup)
        return self.prepared[setup]

    def wait_until_prepared(self) -> None:
        wait(self.prepared.values())

    def run(self, call: Call, limits: Limits | None = None) -> Any:
        """Memory counts from what the worker held before the call."""
        self.peak_bytes = 0
        self.wait_until_prepared()
        try:
            start, before = time.perf_counter(), self._process.memory_info().rss
            future = self._executor.submit(call)
            while wait([future], timeout=0.02).not_done:
                self.peak_bytes = max(self.peak_bytes, self._process.memory_info().rss - before)
                if limits and time.perf_counter() - start > limits.block_seconds:
                    raise WorkerError(f"passed the time limit of {limits.block_seconds:g} s")
                if limits and self.peak_bytes > limits.block_memory_gib * 2**30:
                    raise WorkerError(f"passed the memory limit of {limits.block_memory_gib:g} GiB")
            return future.result()
        except (BrokenProcessPool, psutil.Error):
            self.stop()
            raise WorkerError("the worker process crashed or was killed") from None
        except WorkerError:
            self.stop()
            raise

    def stop(self) -> None:
        """An idle worker first gives back its semaphores, or Python would warn of a leak."""
        if self.alive and self not in _borrowed and all(future.done() for future in self.prepared.values()):
            with suppress(RuntimeError):
                wait([self._executor.submit(Call("multiprocessing.util", "_run_finalizers", (0,)))], timeout=0.2)
        self.stopped = True
        with suppress(psutil.Error):
            self._process.kill()
        self._executor.shutdown(kill_workers=True)


_workers: list[Worker] = []
_borrowed: set[Worker] = set()
_lock = threading.Lock()


@contextmanager
def borrow(threads: int, setup: Call) -> Generator[Worker]:
    """An idle worker, if possible one that has run `setup` already."""
    with _lock:
        _workers[:] = [worker for worker in _workers if worker.alive]
        idle = [worker for worker in _workers if worker not in _borrowed and worker.threads == threads]
        if not idle:
            _workers.append(Worker(threads))
            idle = _workers[-1:]
        worker = max(idle, key=lambda worker: setup in worker.prepared)
        _borrowed.add(worker)
    try:
        with suppress(BrokenProcessPool):  # The call that follows reports it.
            worker.prepare(setup)
        yield worker
    finally:
        _borrowed.discard(worker)


def warm(count: int, threads: int, setup: Call) -> list[Future[None]]:
    """Have `count` workers run `setup` in the background."""
    if count == 0:
        return []
    with borrow(threads, setup) as worker:
        return [*worker.prepared.values(), *warm(count - 1, threads, setup)]


def release_spares() -> None:
    """Give back the memory of all idle workers but one."""
    with _lock:
        for worker in [worker for worker in _workers if worker not in _borrowed][1:]:
            worker.stop()


def stop_all() -> None:
    while _workers:
        _workers.pop().stop()


@functools.cache
def _stop_all_at_exit() -> None:
    """Before anything waits for the workers: loky in threading's hooks, or a deployed run's own process wrapper."""
    threading._register_atexit(stop_all)  # pyright: ignore[reportAttributeAccessIssue]
    multiprocessing.util.Finalize(None, stop_all, exitpriority=100)


def _enter(parent: int) -> None:
    def follow() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    # loky takes a loaded model for a memory leak, and would replace the worker.
    process_executor._MAX_MEMORY_LEAK_SIZE = sys.maxsize
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()


def _prepare(setup: Call) -> None:
    # Collecting garbage during heavy imports frees nothing and adds a third to their time.
    gc.disable()
    try:
        setup()
    finally:
        gc.freeze()
        gc.enable()
