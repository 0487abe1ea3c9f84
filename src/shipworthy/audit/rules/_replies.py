"""Tests of a reply that many rules share."""

from collections.abc import Iterator
from typing import TypeVar

from shipworthy.audit.evidence import Skipped
from shipworthy.core.rules import Hit
from shipworthy.wire.protocol import Json, is_integer
from shipworthy.wire.transcript import Exchange, excerpt

T = TypeVar("T")


def expect_error(got: Exchange, what: str, *codes: int, status: int | None = None) -> Iterator[Hit]:
    """`status` is asked for over Streamable HTTP only."""
    over_http = status is not None and got.status is not None
    if got.code not in codes or (over_http and got.status != status):
        wanted = f"HTTP {status} and error {codes[0]}" if over_http else f"error {codes[0]}"
        outcome = f"HTTP 200 and {got.outcome}" if over_http and got.status == 200 and got.reply else got.outcome
        yield Hit(f"{what} should draw {wanted}, but drew {outcome}", key=what)


def expect_result(got: Exchange, what: str) -> Iterator[Hit]:
    if got.result is None:
        yield Hit(f"{what} drew {got.outcome}", key=what)


def is_refused(got: Exchange) -> bool:
    return got.status is not None and 400 <= got.status < 500


def cache_faults(method: str, result: Json) -> Iterator[Hit]:
    if not (is_integer(ttl := result.get("ttlMs")) and result["ttlMs"] >= 0):
        yield Hit(f"The result of `{method}` has `ttlMs` {excerpt(ttl)}, not an integer of 0 or more.", subject=method)
    if (scope := result.get("cacheScope")) not in ("public", "private"):
        yield Hit(f"The result of `{method}` has `cacheScope` {excerpt(scope)}, not public or private.", subject=method)


def some(seen: list[T]) -> list[T]:
    """A server earns no points for getting right what it never did."""
    if not seen:
        raise Skipped
    return seen
