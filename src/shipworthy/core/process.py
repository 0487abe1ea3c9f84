"""Child processes that cannot outlive the run: each leads its own group, and the whole group is ended with it."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

import psutil

from shipworthy.core.errors import ShipworthyError
from shipworthy.core.limits import MIB

_TERMINATE_SECONDS = 1.0  # between asking a process to end and killing it
_POLL_SECONDS = 0.005
_TAG = "SHIPWORTHY_PROCESS_TAG"


class Tail:
    """Drains a pipe, so that the child never blocks on it, and keeps the last `limit` bytes."""

    def __init__(self, pipe: IO[bytes], limit: int) -> None:
        self._kept = bytearray()
        self.truncated = False
        self._reader = threading.Thread(target=self._drain, args=(pipe, limit), daemon=True)
        self._reader.start()

    def text(self, wait: float = 0.0) -> str:
        """`wait` bounds the wait for the pipe to close, which a process left behind can put off for ever."""
        self._reader.join(wait)
        return bytes(self._kept).decode(errors="replace")

    def _drain(self, pipe: IO[bytes], limit: int) -> None:
        with pipe:
            while chunk := pipe.read(65536):
                self._kept += chunk
                if len(self._kept) > limit:
                    self.truncated = True
                    del self._kept[:-limit]


class Child:
    """A running program, without a shell. Its pipes are unbuffered. Use it in `with`, or call `end`.

    `tagged` sets a variable that its descendants inherit, by which even a daemon that it started is found.
    """

    def __init__(
        self,
        command: Sequence[str],
        *,
        cwd: Path | str | None = None,
        env: Mapping[str, str] | None = None,
        stdin: int = subprocess.DEVNULL,
        stderr: int = subprocess.PIPE,
        tagged: bool = False,
    ) -> None:
        self._descendants: set[psutil.Process] = set()
        self._ended = False
        self._tag = os.urandom(8).hex() if tagged else None
        self._older = set(psutil.pids() if tagged else ())
        if self._tag:
            env = {**(os.environ if env is None else env), _TAG: self._tag}
        # Windows finds `npx.cmd` for `npx` only through `which`.
        program = (shutil.which(command[0]) if sys.platform == "win32" else None) or command[0]
        try:
            self.process = subprocess.Popen(
                [program, *command[1:]],
                cwd=cwd,
                env=env,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=stderr,
                bufsize=0,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            raise ShipworthyError("cannot_start", f"`{command[0]}` cannot be started: {reason}.") from error

    def __enter__(self) -> "Child":
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    def wait(self, seconds: float) -> int | None:
        """The exit status, or None if it is still running after that long."""
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(seconds)
        return self.process.returncode

    def descendants(self) -> list[psutil.Process]:
        """The running processes that it started. One that left the group is known by its tag, or if seen earlier."""
        if self.process.poll() is None:
            with suppress(psutil.Error):
                self._descendants.update(psutil.Process(self.process.pid).children(recursive=True))
        for pid in psutil.pids() if sys.platform != "win32" else ():
            with suppress(OSError, psutil.Error):
                if pid != self.process.pid and (os.getpgid(pid) == self.process.pid or self._bears_tag(pid)):
                    self._descendants.add(psutil.Process(pid))
        return list(filter(_is_running, self._descendants))

    def end(self) -> None:
        """End it and all that it started: politely, then by force. A second Ctrl-C only skips the polite part."""
        if self._ended:
            return
        try:
            others = self.descendants()
            self._signal(force=False)
            give_up = time.monotonic() + _TERMINATE_SECONDS
            while (self.process.poll() is None or any(map(_is_running, others))) and time.monotonic() < give_up:
                time.sleep(_POLL_SECONDS)
        finally:
            self._signal(force=True)
            self._ended = True
            self.wait(_TERMINATE_SECONDS)

    def _bears_tag(self, pid: int) -> bool:
        return bool(self._tag) and pid not in self._older and psutil.Process(pid).environ().get(_TAG) == self._tag

    def _signal(self, *, force: bool) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                self.process.kill()
            else:
                os.killpg(self.process.pid, signal.SIGKILL if force else signal.SIGTERM)
        for process in self._descendants:
            with suppress(psutil.Error):  # psutil refuses to signal an id that has since been reused
                (process.kill if force else process.terminate)()


class Finished(NamedTuple):
    status: int | None  # None: it was ended at the time limit
    stdout: str
    stderr: str
    truncated: bool  # the start of either stream was dropped


def run_process(
    command: Sequence[str],
    *,
    timeout: float,
    cwd: Path | str | None = None,
    env: Mapping[str, str] | None = None,
    keep_bytes: int = 16 * MIB,
) -> Finished:
    """Run a program to its end or to the time limit, and leave nothing of it behind."""
    with interruptible(), Child(command, cwd=cwd, env=env) as child:
        assert child.process.stdout and child.process.stderr
        stdout, stderr = Tail(child.process.stdout, keep_bytes), Tail(child.process.stderr, keep_bytes)
        status = child.wait(timeout)
    return Finished(status, stdout.text(wait=1), stderr.text(wait=1), stdout.truncated or stderr.truncated)


@contextmanager
def interruptible() -> Iterator[None]:
    """Treat SIGTERM and SIGHUP as Ctrl-C, so that a cancelled CI job also ends our children."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if on_main_thread and hasattr(signal, name)]
    unhandled = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in unhandled:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)


def describe_status(status: int) -> str:
    """Completes "The process ..."."""
    return f"exited with status {status}" if status >= 0 else f"was killed by signal {-status}"


def _is_running(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
