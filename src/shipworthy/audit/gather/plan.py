"""The order of an audit. A local server never runs twice at once, since many hold a lock."""

import time
from collections.abc import Mapping
from functools import partial

from msgspec.structs import replace

from shipworthy.audit.evidence import Evidence
from shipworthy.audit.gather import common, legacy, stateless
from shipworthy.audit.gather.prober import Notes, Prober
from shipworthy.audit.gather.skills import read_skills
from shipworthy.wire.channel import Transport
from shipworthy.wire.connect import GatedError, connect, open_channel, shake_hands
from shipworthy.wire.listing import Listing, list_all
from shipworthy.wire.protocol import as_text
from shipworthy.wire.redaction import Redactor
from shipworthy.wire.run import Run
from shipworthy.wire.servers import HttpServer, Server
from shipworthy.wire.session import Session, is_discovery, is_stateless_result
from shipworthy.wire.stdio import StdioChannel

_EXIT_SECONDS = 3.0  # for a server to end once its stdin is closed
_DISCOVER_SECONDS = 3.0  # on top of its start-up time, since an older server may rightly say nothing


def gather(server: Server, run: Run) -> Evidence:
    evidence = Evidence(
        target=server.shown, redactor=Redactor(server.secrets), credentials=Redactor(server.credentials)
    )
    if isinstance(server, HttpServer):
        evidence = replace(evidence, url=server.url, authenticated=server.authenticated)
    notes, started = Notes(), time.monotonic()
    try:
        session = connect(server, run)
    except GatedError as refusal:
        evidence = replace(evidence, partial_reason=f"Only what shows without signing in was audited. {refusal}")
    else:
        evidence = _Plan(server, session, notes, time.monotonic() - started).follow(evidence)
    if isinstance(server, HttpServer):
        evidence = _from_outside(server, run, notes, evidence)
    seen = {"probes": notes.probes, "breakdowns": tuple(notes.breakdowns), "events": tuple(run.events)}
    return replace(evidence, cut_short=run.cut_short, **seen)


def open_session(server: Server, run: Run, transport: Transport | None, *, modern: bool) -> Session:
    """Another session like one that worked. If it will not open, every request on it fails at once."""
    session = Session(open_channel(server, run, transport), modern=modern)
    if modern:
        session.discover()
    else:
        shake_hands(session)
    session.channel.lost = session.channel.lost or session.opening.failure
    return session


class _Plan:
    def __init__(self, server: Server, first: Session, notes: Notes, start_up: float) -> None:
        self._server = server
        self._first = first
        self._run = first.run
        self._transport = first.channel.transport
        self._notes = notes
        self._start_up = start_up  # in seconds: a slow server, or a busy machine, gets longer for other things too

    def follow(self, evidence: Evidence) -> Evidence:
        first, probes = self._first, self._notes.probes
        probes["discover" if first.modern else "handshake"] = first.opening
        version = None if first.modern else as_text(first.about.get("protocolVersion"))
        evidence = replace(evidence, transport=self._transport, about=first.about, session_version=version)
        if first.modern:
            probes["stateless_list"] = stateless.ask_first_list(first, first.capabilities, self._run.timeout)
        prober = self._prober(first)
        evidence = self._main_session(prober, replace(evidence, is_modern=first.modern))
        evidence = self._end(prober, evidence)
        if not first.modern and self._run.allowance(_DISCOVER_SECONDS):
            evidence = self._try_stateless(evidence)
        if evidence.modern_walks:
            evidence = replace(evidence, modern_walks=(*evidence.modern_walks, self._walk_elsewhere(evidence)))
        return evidence

    def _main_session(self, prober: Prober, evidence: Evidence) -> Evidence:
        stream = None
        if isinstance(self._server, HttpServer):
            from shipworthy.audit.gather import http

            stream = http.open_standalone_stream(prober)
        if not prober.session.modern:
            legacy.ask_for_logs(prober)
        listings = prober.list_declared()
        common.probe_basics(prober, listings)
        listings |= common.probe_undeclared(prober, listings)
        common.probe_content(prober, listings)
        evidence = replace(evidence, listings=listings, skills=read_skills(prober))
        if prober.session.modern:
            evidence = replace(evidence, modern_walks=self._stateless(prober, listings, is_only_era=True))
        else:
            legacy.probe_tasks(prober, listings)
        if isinstance(self._server, HttpServer):
            http.probe_http(prober, self._server)
            if stream:
                http.probe_session(prober, stream)
        return evidence

    def _stateless(
        self, prober: Prober, listings: Mapping[str, Listing], *, is_only_era: bool
    ) -> tuple[Mapping[str, Listing], ...]:
        stateless.probe_stateless(prober, listings, is_only_era=is_only_era)
        return listings, {name: prober.list_all(first.kind) for name, first in listings.items() if not first.stop}

    def _end(self, prober: Prober, evidence: Evidence) -> Evidence:
        channel = prober.session.channel
        if isinstance(channel, StdioChannel) and not channel.lost and not self._run.cut_short:
            return replace(evidence, shutdown=channel.shut_down(max(_EXIT_SECONDS, round(self._start_up))))
        channel.close()
        return evidence

    def _try_stateless(self, evidence: Evidence) -> Evidence:
        """Open as a client of both eras does: with `server/discover`, on a connection that has seen nothing yet."""
        session = Session(open_channel(self._server, self._run), modern=True)
        probes = self._notes.probes
        patience = min(self._run.timeout, _DISCOVER_SECONDS + 2 * self._start_up)
        patience = self._run.timeout if is_discovery(session.discover(patience)) else patience
        listed = stateless.ask_first_list(session, session.capabilities or evidence.capabilities, patience)
        opening = session.opening = session.channel.with_late_reply(session.opening)
        probes |= {"discover": opening, "stateless_list": listed}
        if not (is_discovery(opening) or is_stateless_result(listed)):
            self._negotiate(session)
            return evidence
        prober = self._prober(session)
        prober.capabilities = session.capabilities or evidence.capabilities
        if not is_discovery(opening):
            prober.harmless = listed.method
        listings = prober.list_declared()
        common.probe_content(prober, listings)
        walks = self._stateless(prober, listings, is_only_era=False)
        skills = evidence.skills or read_skills(prober)
        prober.session.channel.close()
        if self._transport != "stdio":  # there it would cost one more start, for what `unknown_version` has shown
            self._negotiate(None)
        failed = [name for name, listing in evidence.listings.items() if not listing.served]
        stand_ins = {name: listings[name] for name in failed if name in listings and listings[name].served}
        return replace(evidence, is_modern=True, modern_walks=walks, stand_ins=stand_ins, skills=skills)

    def _negotiate(self, tried: Session | None) -> None:
        """On stdio the handshake goes to the process that turned `server/discover` down, as a client's would."""
        probes = self._notes.probes
        if tried and self._transport == "stdio":
            probes["fallback"] = probes["negotiation"] = legacy.negotiate(tried.channel)
        if tried:
            tried.channel.close()
        if "fallback" not in probes or probes["fallback"].result is None:
            channel = open_channel(self._server, self._run, self._transport)
            probes["negotiation"] = legacy.negotiate(channel)
            channel.close()

    def _walk_elsewhere(self, evidence: Evidence) -> dict[str, Listing]:
        """The lists are the first thing that this connection is asked for."""
        session = Session(open_channel(self._server, self._run), modern=True)
        whole = {name: listing.kind for name, listing in evidence.modern_walks[0].items() if not listing.stop}
        listings = {name: list_all(session, kind) for name, kind in whole.items()}
        session.channel.close()
        return listings

    def _prober(self, session: Session) -> Prober:
        reopen = partial(open_session, self._server, self._run, session.channel.transport, modern=session.modern)
        return Prober(session, self._notes, reopen)


def _from_outside(server: HttpServer, run: Run, notes: Notes, evidence: Evidence) -> Evidence:
    from shipworthy.audit.gather import gate, http
    from shipworthy.wire.streamable import StreamableChannel

    gate.probe_gate(server, run, notes, evidence.transport, modern=evidence.era == "modern")
    if evidence.partial_reason:
        notes.probes["cut_off_json"] = StreamableChannel(server, run).post(http.CUT_OFF_JSON, run.probe_timeout)
    return replace(evidence, bound_to=http.bound_addresses(server))
