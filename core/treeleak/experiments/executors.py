"""Where jobs run: in local processes or on a Dask cluster, behind one small interface."""

import _thread
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from typing import Any, Protocol

from treeleak.errors import TreeleakError

GRACE_SECONDS = 1
CONNECT_SECONDS = 15


class Workers(Protocol):
    def count(self) -> int:
        """How many calls can run at once, just now."""

    def submit(self, function: Callable[[Any], Any], argument: Any) -> Future:
        """Start a call. Its future raises if the worker dies more often than is retried."""

    def close(self) -> None:
        """Abandon the calls that have not finished."""


def start_workers(count: int, scheduler: str | None = None) -> Workers:
    return DaskWorkers(scheduler) if scheduler else LocalWorkers(count)


class LocalWorkers:
    """Each thread owns one process, so a crash is pinned on one call and spares the others.

    (A ProcessPoolExecutor fails every pending call when one process dies.)
    With a count of 0, calls run in this process, where a debugger can see them.
    """

    def __init__(self, count: int) -> None:
        self._count = count
        self._threads = ThreadPoolExecutor(self.count())
        self._processes: dict[int, WorkerProcess] = {}
        self._lock = threading.Lock()
        self._closed = False

    def count(self) -> int:
        return max(self._count, 1)

    def submit(self, function: Callable[[Any], Any], argument: Any) -> Future:
        if self._count == 0:
            return self._threads.submit(function, argument)
        return self._threads.submit(self._call, function, argument)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            self._closed = True
        for worker in self._processes.values():
            worker.lifeline.close()
        self._threads.shutdown()
        for worker in self._processes.values():
            worker.close()

    def _call(self, function: Callable[[Any], Any], argument: Any) -> Any:
        try:
            return self._own_process().call(function, argument)
        except ChildProcessError:  # perhaps killed from outside: one more try
            return self._own_process().call(function, argument)

    def _own_process(self) -> "WorkerProcess":
        thread = threading.get_ident()
        with self._lock:
            if self._closed:
                raise ChildProcessError("the run was stopped")
            if thread not in self._processes or not self._processes[thread].process.is_alive():
                self._processes[thread] = WorkerProcess()
            return self._processes[thread]


class WorkerProcess:
    """A process that makes one call at a time, for as long as its lifeline is open.

    The system closes the lifeline when the parent dies, so even a killed run leaves no process.
    """

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_pipe = context.Pipe()
        far_lifeline, self.lifeline = context.Pipe(duplex=False)
        self.process = context.Process(target=_serve, args=(far_pipe, far_lifeline))
        self.process.start()
        far_pipe.close()
        far_lifeline.close()

    def close(self) -> None:
        self._pipe.close()
        self.process.join()

    def call(self, function: Callable[[Any], Any], argument: Any) -> Any:
        try:
            self._pipe.send((function, argument))
            return self._pipe.recv()
        except (EOFError, OSError):
            self.process.join()
            cause = f"the worker process died with exit code {self.process.exitcode}"
            raise ChildProcessError(cause) from None


def _serve(pipe: Connection, lifeline: Connection) -> None:
    signal.signal(signal.SIGINT, _leave)
    threading.Thread(target=_watch, args=(lifeline,), daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            function, argument = pipe.recv()
            pipe.send(function(argument))


def _leave(*_: object) -> None:
    """Unwind silently, and only once, so that a parser can stop its own processes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(1)


def _watch(lifeline: Connection) -> None:
    wait([lifeline])
    _thread.interrupt_main()
    time.sleep(GRACE_SECONDS)
    os._exit(1)  # compiled code does not notice an interrupt


class DaskWorkers:
    """An existing cluster. Its scheduler keeps each call's data, and reruns a lost call."""

    def __init__(self, address: str) -> None:
        try:
            import dask
            from distributed import Client
        except ImportError:
            raise TreeleakError("--scheduler needs Dask: pip install distributed") from None
        # Sending the sentences with the call is deliberate: scattered data dies with its worker.
        dask.config.set({"distributed.admin.large-graph-warning-threshold": "4GB"})
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise TreeleakError(f"no Dask scheduler answers at {address}: {error}") from None
        self._executor = self._client.get_executor(pure=False)  # a repeat must really run twice
        self._address = address

    def count(self) -> int:
        with self._connected():
            return sum(self._client.nthreads().values())

    def submit(self, function: Callable[[Any], Any], argument: Any) -> Future:
        with self._connected():
            return self._executor.submit(function, argument)

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Dask has no one class for a scheduler that went away
            cause = f"lost the Dask scheduler at {self._address} ({error})"
            raise TreeleakError(f"{cause}; the same command resumes the run") from None
