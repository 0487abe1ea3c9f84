"""Answers that were already paid for, kept by input hash, rubric and judge."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar

import msgspec

from shipworthy.core.cache import cache_folder
from shipworthy.core.errors import ShipworthyError
from shipworthy.core.store import open_store
from shipworthy.llm.endpoint import Endpoint
from shipworthy.llm.questions import Question

T = TypeVar("T")

_MIGRATIONS = [
    [
        """CREATE TABLE answers (
            input_hash TEXT NOT NULL,
            rubric TEXT NOT NULL,
            judge TEXT NOT NULL,
            answer BLOB NOT NULL,
            PRIMARY KEY (input_hash, rubric, judge)
        ) WITHOUT ROWID"""
    ]
]


class Memory:
    """With no database, or a damaged one, it remembers nothing: that costs calls, but changes no result."""

    def __init__(self, connection: sqlite3.Connection | None, endpoint: Endpoint) -> None:
        self._connection = connection
        self._judge = endpoint.identity

    def recall(self, question: Question[T]) -> T | None:
        if self._connection:
            with suppress(sqlite3.Error, msgspec.MsgspecError, TypeError):
                query = "SELECT answer FROM answers WHERE input_hash = ? AND rubric = ? AND judge = ?"
                for (answer,) in self._connection.execute(query, self.key(question)).fetchall():
                    return msgspec.json.decode(answer, type=question.shape)
        return None

    def keep(self, question: Question[T], answer: T) -> None:
        """Committed at once, so that an interrupted run resumes."""
        if self._connection:
            with suppress(sqlite3.Error):
                row = (*self.key(question), msgspec.json.encode(answer))
                self._connection.execute("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?)", row)

    def key(self, question: Question[Any]) -> tuple[str, str, str]:
        """A reworded prompt is another version of its rubric."""
        wording = hashlib.sha256(question.instructions.encode()).hexdigest()[:16]
        return question.input_hash, f"{question.rubric} {wording}", self._judge


@contextmanager
def open_memory(endpoint: Endpoint, warn: Callable[[str], None], *, enabled: bool) -> Iterator[Memory]:
    with ExitStack() as stack:
        connection = None
        try:
            if enabled:
                connection = stack.enter_context(open_store(cache_folder() / "judge.sqlite", _MIGRATIONS))
        except ShipworthyError as error:
            warn(f"The model's answers will not be kept. {error.message}")
        yield Memory(connection, endpoint)
