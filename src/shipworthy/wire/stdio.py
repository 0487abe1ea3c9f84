"""The stdio transport: a child process, and every byte that it writes."""

import io
import json
import subprocess
import sys
import threading
import time
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

import psutil
from msgspec import Struct

from shipworthy.core.process import Child, Tail, describe_status
from shipworthy.wire.channel import Headers, SharedStreamChannel
from shipworthy.wire.framing import read_frame
from shipworthy.wire.protocol import Json
from shipworthy.wire.run import MESSAGE_BYTES, TOO_LARGE, Run
from shipworthy.wire.servers import StdioServer
from shipworthy.wire.transcript import Failure

_STDERR_BYTES = 8192
_STDERR_LINES = 8
_START_TIMEOUTS = 3  # how many times `--timeout` a server may take to start
_POLL_SECONDS = 0.005
_SETTLE_SECONDS = 0.5  # for a pipe to drain, or a helper process to follow its parent


class Shutdown(Struct, frozen=True):
    """What closing the server's stdin brought about."""

    waited: float
    exited: bool
    left_running: tuple[str, ...] = ()  # names of its child processes


class StdioChannel(SharedStreamChannel):
    transport = "stdio"

    def __init__(self, server: StdioServer, run: Run) -> None:
        super().__init__(run)
        self._child = run.cleanup.enter_context(
            Child(server.command, cwd=server.cwd, env=server.environment, stdin=subprocess.PIPE, tagged=True)
        )
        self._start_by = time.monotonic() + run.allowance(_START_TIMEOUTS * run.timeout)
        self._outgoing: SimpleQueue[bytes | None] = SimpleQueue()
        self._written = threading.Event()
        assert self._child.process.stderr
        self._stderr = Tail(self._child.process.stderr, _STDERR_BYTES)
        self._exited = threading.Event()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        # A server that does not read, or whose helper holds stdout open after it has died, must not block us.
        for job in (self._write, self._watch):
            threading.Thread(target=job, daemon=True).start()
        run.cleanup.callback(self.abort)

    def await_start(self) -> None:
        """A server has started once it reads its stdin. Before that, `npx` or `uvx` may still be installing it."""
        while time.monotonic() < self._start_by and not self.lost:
            if self._written.is_set() and not _holds_unread_bytes(self._child.process.stdin):
                self._start_by = 0
            else:
                time.sleep(_POLL_SECONDS)

    def transmit(self, message: Json, timeout: float, headers: Headers) -> None:
        self._outgoing.put(json.dumps(message).encode() + b"\n")

    def last_words(self, wait: float = 0.0) -> str:
        lines = [line[:300] for line in self._stderr.text(wait).splitlines() if line.strip()][-_STDERR_LINES:]
        return "\n".join([". Its last lines on stderr:", *lines]) if lines else ""

    def shut_down(self, patience: float) -> Shutdown:
        """Close stdin, see what happens, and then end whatever is left."""
        self._child.descendants()  # seen now, so that one which left the group is still known afterwards
        self._outgoing.put(None)
        exited = self._exited.wait(patience)
        give_up = time.monotonic() + 2 * _SETTLE_SECONDS
        while (left := self._child.descendants()) and exited and time.monotonic() < give_up:
            time.sleep(0.02)
        names = tuple(sorted(map(_name_of, left)))
        self.abort()
        return Shutdown(patience, exited, names)

    def close(self) -> None:
        self._child.descendants()
        self._outgoing.put(None)
        self._exited.wait(2 * _SETTLE_SECONDS)  # time to release a lock file, which the next start may need
        self.abort()

    def abort(self) -> None:
        self._outgoing.put(None)
        self._child.end()
        self._reader.join(_SETTLE_SECONDS)

    def _write(self) -> None:
        pipe: Any = self._child.process.stdin
        with suppress(OSError), io.BufferedWriter(pipe) as stdin:
            for line in iter(self._outgoing.get, None):
                stdin.write(line)
                stdin.flush()
                self._written.set()

    def _read(self) -> None:
        pipe: Any = self._child.process.stdout
        with io.BufferedReader(pipe) as stdout:
            while not self.run.flooded and (line := stdout.readline(MESSAGE_BYTES + 1)):
                if len(line) > MESSAGE_BYTES:
                    self._discard(line, stdout)
                elif line.rstrip() == b"{":
                    self._read_indented(line, stdout)
                else:
                    self.receive(read_frame(line), len(line))
        if not self._exited.wait(2 * _SETTLE_SECONDS):
            self.lose(Failure("exited", f"the server closed its stdout{self.last_words()}"))

    def _discard(self, line: bytes, stdout: io.BufferedIOBase) -> None:
        self.fail_open_requests(TOO_LARGE)
        while line and not line.endswith(b"\n") and not self._exited.is_set():
            line = stdout.readline(65536)

    def _read_indented(self, first: bytes, stdout: io.BufferedIOBase) -> None:
        """JSON that was printed with indentation, up to its closing brace."""
        self.record("noise", text="JSON that is spread over several lines")
        block, line = bytearray(first), b" "
        while line[:1] in (b" ", b"\t", b'"') and len(block) <= MESSAGE_BYTES:
            block += (line := stdout.readline(MESSAGE_BYTES))
        self.receive(read_frame(bytes(block)), len(block))

    def _watch(self) -> None:
        status = self._child.process.wait()
        self._exited.set()
        self._reader.join(_SETTLE_SECONDS)
        self.lose(Failure("exited", f"the server {describe_status(status)}{self.last_words(_SETTLE_SECONDS)}"))


def _holds_unread_bytes(pipe: Any) -> bool:
    """False where the system does not say."""
    if sys.platform != "win32":
        import fcntl
        import termios

        with suppress(OSError, ValueError):
            return any(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)))
    return False


def _name_of(process: psutil.Process) -> str:
    try:
        return process.name()
    except psutil.Error:
        return "unknown"
