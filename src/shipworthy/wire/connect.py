"""Opens a session with a server of any revision, or explains why none could be opened."""

from msgspec.structs import replace

from shipworthy.core.errors import ShipworthyError
from shipworthy.core.json_values import as_list
from shipworthy.wire.channel import Channel, Transport
from shipworthy.wire.protocol import LEGACY_REVISIONS, UNSUPPORTED_VERSION, as_text, dig
from shipworthy.wire.run import Run
from shipworthy.wire.servers import HttpServer, Server, StdioServer
from shipworthy.wire.session import Session, is_discovery, is_stateless_result
from shipworthy.wire.stdio import StdioChannel
from shipworthy.wire.transcript import Exchange, excerpt

GATE_STATUSES = (401, 403)


class GatedError(ShipworthyError):
    """The server wants a credential that we lack."""

    def __init__(self, server: HttpServer, refusal: Exchange) -> None:
        cause = "refused the credential" if server.authenticated else "needs a credential"
        remedy = "Pass a valid one with --token or --header, or sign in with `audit --oauth`."
        super().__init__("unauthorized", f"The server {cause} (HTTP {refusal.status}). {remedy}")
        self.refusal = refusal


def open_channel(server: Server, run: Run, transport: Transport | None = None) -> Channel:
    if isinstance(server, StdioServer):
        return StdioChannel(server, run)
    from shipworthy.wire.sse import SseChannel  # the HTTP stack is slow to load
    from shipworthy.wire.streamable import StreamableChannel

    return SseChannel(server, run) if transport == "sse" else StreamableChannel(server, run)


def connect(server: Server, run: Run) -> Session:
    """The handshake comes first: to any other opening, a slow start and a silent older server look the same."""
    legacy = Session(open_channel(server, run), modern=False)
    if shake_hands(legacy):
        return legacy
    attempts = [legacy.opening]
    failure = legacy.opening.failure
    if not (failure and failure.kind in ("unreachable", "deadline")):
        modern = Session(legacy.channel, modern=True)
        if legacy.channel.lost:
            legacy.channel.abort()
            modern = Session(open_channel(server, run), modern=True)
        is_stateless = _is_stateless(modern)
        if _shook_hands_late(legacy):
            return legacy
        if is_stateless:
            return modern
        attempts = [legacy.opening, modern.opening]
    if isinstance(server, HttpServer):
        if old := _over_sse(server, run, attempts):
            return old
        if refusal := next((attempt for attempt in attempts if attempt.status in GATE_STATUSES), None):
            raise GatedError(server, refusal)
    raise ShipworthyError(
        "no_connection", f"Could not connect to {server.shown}: {_cause(legacy, _most_telling(attempts))}"
    )


def shake_hands(session: Session) -> bool:
    opening = session.initialize()
    # A server should offer its own revision in place of one that it lacks. Some refuse instead.
    offered = as_list(dig(opening.error, "data", "supported"))
    is_about_version = "version" in as_text(opening.error.get("message")).lower()
    for version in reversed(LEGACY_REVISIONS[:-1]):
        is_worth_trying = version in offered if offered else is_about_version
        if session.opening.error and is_worth_trying:
            session.initialize(version, session.run.probe_timeout)
    if session.opening.result is None:
        return False
    session.notify("notifications/initialized")
    return True


def _shook_hands_late(session: Session) -> bool:
    """A server that was only slow has answered the handshake by now, if it answered what came after it."""
    if session.open_with(session.channel.with_late_reply(session.opening)).result is None:
        return False
    session.channel.modern = False
    for at, event in enumerate(session.run.events):  # it said all that within a session
        session.run.events[at] = replace(event, modern=False)
    session.notify("notifications/initialized")
    return True


def _is_stateless(session: Session) -> bool:
    opening = session.discover(session.run.probe_timeout)
    if is_discovery(opening) or not opening.error:
        return is_discovery(opening)
    return is_stateless_result(session.request("tools/list", timeout=session.run.probe_timeout))


def _over_sse(server: HttpServer, run: Run, attempts: list[Exchange]) -> Session | None:
    from shipworthy.wire.sse import SseChannel

    if attempts[0].status is None or attempts[0].status in GATE_STATUSES:
        return None
    channel = SseChannel(server, run)
    attempts.append(channel.opening)
    if not channel.is_offered:
        return None
    session = Session(channel, modern=False)
    if shake_hands(session):
        return session
    attempts.insert(0, session.opening)
    return None


def _most_telling(attempts: list[Exchange]) -> Exchange:
    """A stateless server is right to refuse the handshake, so its fault lies in what came next."""
    return attempts[1] if attempts[0].code == UNSUPPORTED_VERSION and len(attempts) > 1 else attempts[0]


def _cause(session: Session, opening: Exchange) -> str:
    if opening.failure is None and opening.media_type == "text/html":
        return f"it answers with a web page (HTTP {opening.status}, text/html). Is that the MCP endpoint's URL?"
    cause = f"`{opening.method}` drew {opening.outcome}"
    if opening.failure is None and opening.reply is None and opening.body:
        cause += f" with the body {excerpt(opening.body[:200].decode(errors='replace'))}"
    if isinstance(session.channel, StdioChannel) and not (opening.failure and opening.failure.kind == "exited"):
        session.channel.close()  # so that a last line without a line end is read too
        if noise := next((event.text for event in session.run.events if event.kind == "noise"), None):
            cause += f". Its stdout held {noise}"
        if opening.failure and opening.failure.kind == "timeout":
            cause += ". If it is slow to start, raise --timeout"
        if not session.run.flooded:  # or they would only be about the pipe that we closed
            cause += session.channel.last_words()
    if "ModuleNotFoundError" in cause:
        cause += "\nStart it with the Python that has its packages, such as: --stdio .venv/bin/python server.py"
    return cause
