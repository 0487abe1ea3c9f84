"""One run's limits and transcript, shared by all its connections."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count

from shipworthy.core.limits import MIB, SOURCE_BYTES
from shipworthy.core.process import interruptible
from shipworthy.wire.transcript import Event, Failure

TIMEOUT_SECONDS = 30.0
DEADLINE_SECONDS = 300.0
PROBE_SECONDS = 10.0
_PATIENT_SILENCES = 3
MESSAGE_BYTES = SOURCE_BYTES
RUN_BYTES = 128 * MIB
RUN_EVENTS = 50_000

TOO_LARGE = Failure("too_large", f"the reply is larger than the limit of {MESSAGE_BYTES // MIB} MiB")
FLOODED = Failure("too_large", f"the server sent more than {RUN_BYTES // MIB} MiB or {RUN_EVENTS:,} messages in all")


class Run:
    def __init__(self, timeout: float, deadline: float, cleanup: ExitStack) -> None:
        self.timeout = timeout
        self.cleanup = cleanup
        self.events: list[Event] = []
        self.numbers = count(1)  # request ids, and the numbers of connections and streams
        self.cut_short: str | None = None  # why some request went unanswered through no fault of the server
        self._deadline = deadline
        self._ends_at = time.monotonic() + deadline
        self._bytes = 0
        self._silences = 0

    @property
    def probe_timeout(self) -> float:
        """For what a working server answers at once. One that keeps saying nothing is waited for less."""
        seconds = min(self.timeout, PROBE_SECONDS)
        return seconds if self._silences < _PATIENT_SILENCES else max(seconds / 4, min(seconds, 0.5))

    @property
    def flooded(self) -> bool:
        return self._bytes > RUN_BYTES or len(self.events) >= RUN_EVENTS

    def record(self, event: Event, size: int = 0) -> None:
        if not self.flooded:
            self.events.append(event)
        self._bytes += size

    def allowance(self, seconds: float) -> float:
        """That long, or as much of it as is left before the deadline."""
        return max(0.0, min(seconds, self._ends_at - time.monotonic()))

    def timed_out(self, seconds: float) -> Failure:
        if self.allowance(seconds) > 0:
            self._silences += seconds >= self.probe_timeout
            return Failure("timeout", f"it timed out after {seconds:.3g} s")
        self.cut_short = f"the run's deadline of {self._deadline:g} s passed"
        return Failure("deadline", self.cut_short)


@contextmanager
def open_run(timeout: float = TIMEOUT_SECONDS, deadline: float = DEADLINE_SECONDS) -> Iterator[Run]:
    """However the block is left, every connection is closed and every process ended."""
    with interruptible(), ExitStack() as cleanup:
        yield Run(timeout, deadline, cleanup)
