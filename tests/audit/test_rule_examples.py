"""Runs the examples in the rules' docstrings: each changes one part of what a correct server showed.

A line is `part: value`. The part is a probe's name, a list's method, or one of those in `PARTS`.
"""

import json
import re
import secrets

import pytest
from audit.reading import tides
from audit.servers.tides import SKILL, SKILL_HEAD
from audit.servers.tides_http import Site
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from shipworthy.audit.evidence import Evidence
from shipworthy.audit.gather.plan import gather
from shipworthy.audit.judge import judge, verdict_on
from shipworthy.audit.registries import Package
from shipworthy.audit.scoring import Gates, build_report
from shipworthy.audit.settings import AuditSettings
from shipworthy.core.config import Config
from shipworthy.core.policy import Policy
from shipworthy.core.rules import rules_in
from shipworthy.wire.framing import read_frame
from shipworthy.wire.listing import list_all
from shipworthy.wire.protocol import CATALOG_LISTS, SKILLS
from shipworthy.wire.run import open_run
from shipworthy.wire.servers import StdioServer, http_server
from shipworthy.wire.stdio import Shutdown
from shipworthy.wire.transcript import Event, Exchange, Failure

RULES = rules_in("shipworthy.audit.rules")
KINDS = {kind.method: kind for kind in (*CATALOG_LISTS, SKILLS)}
ANSWER = re.compile(r'(?:HTTP (\d+))? ?(?:([\w-]+)="(.*?)")? ?(?:result (.*)|error (-?\d+) ?(.*)|body (.*))?')


@pytest.fixture(scope="module")
def correct():
    """What correct servers show, in each era and on each transport."""
    sites = [Site([era, "skills"], token="right") for era in ("legacy", "dual", "modern")]
    servers = [StdioServer(tuple(tides(era, "skills"))) for era in ("legacy", "modern")]
    gathered = []
    for server in (*servers, *(http_server(site.url, token="right") for site in sites)):
        with open_run() as run:
            gathered.append(gather(server, run))
    for site in sites:
        site.stop()
    return [*gathered, Evidence(target="npm:tides", package=Package("npm", "tides"))]


def exchange(text, before=None):
    before = before or Exchange()
    if text in ("no answer", "exit"):
        return Exchange(request=before.request, failure=Failure("exited" if text == "exit" else "timeout", text))
    status, header, value, result, code, data, body = ANSWER.fullmatch(text).groups()
    error = code and {"error": {"code": int(code), "message": "No", "data": json.loads(data or "null")}}
    return Exchange(
        request=before.request,
        reply=error or (result and {"result": json.loads(result)}),
        status=status and int(status),
        headers={header.lower(): value} if header else {},
        body=(body or "").encode(),
    )


class Pages:
    """A session that answers a list's requests with the pages of an example."""

    def __init__(self, kind, text):
        self.kind, self.endless, self.pages = (
            kind,
            text.endswith("for ever"),
            text.removesuffix(" for ever").split(" then "),
        )

    def request(self, method, params, timeout):
        page = self.pages[0] if self.endless else self.pages.pop(0)
        if not (match := re.fullmatch(r"(private )?(\[.*\])(?: (\d+) times)?", page)):
            return exchange(page, Exchange(request={"method": method}))
        result = {self.kind.field: json.loads(match[2]) * int(match[3] or 1), "cacheScope": match[1] or "public"}
        return Exchange(reply={"result": result | ({"nextCursor": "more"} if self.pages else {})})


def with_list(evidence, where, kind, text):
    listing = list_all(Pages(kind, text), kind)
    if kind is SKILLS:
        return replace(evidence, skills=replace(evidence.skills, listing=listing))
    if where:
        walks = [dict(walk) for walk in evidence.modern_walks]
        for walk in walks[:1] if where == "stateless" else walks[-1:]:
            walk[kind.name] = listing
        return replace(evidence, modern_walks=tuple(walks))
    crashes = (listing.pages[0],) * (text == "exit")
    return replace(evidence, listings={**evidence.listings, kind.name: listing}, breakdowns=crashes)


def with_message(evidence, part, text):
    listen = evidence.probes.get("subscription", Exchange()).request.get("id")
    message = json.loads(text.replace("$LISTEN", json.dumps(listen)))
    method = part.partition("reply to ")[2]
    kind = "reply" if method else "sent" if "sent" in part else "message" if "method" in message else "stray"
    request = {"id": 1, "method": method} if method else {}
    event = Event(
        kind=kind, modern="stateless" in part, message=message, request=request, stream="GET" * ("GET" in part)
    )
    return replace(evidence, events=(*evidence.events, event))


def with_skill(evidence, text):
    listing = evidence.skills.listing
    return replace(
        evidence,
        skills=replace(evidence.skills, listing=replace(listing, items=(listing.items[0] | json.loads(text),))),
    )


def with_skill_file(evidence, text):
    line, times = re.fullmatch(r"(.*?)(?: (\d+) times)?", text).groups()
    body = f"{line}\n".replace("$RANDOM_KEY", secrets.token_hex(20).replace("0", "q")) * int(times or 1)
    read = Exchange(reply={"result": {"contents": [{"text": SKILL_HEAD + body}]}})
    return replace(evidence, skills=replace(evidence.skills, files={**evidence.skills.files, SKILL: read}))


def with_handshake(evidence, text):
    about = evidence.about | json.loads(text)
    return replace(evidence, about=about, session_version=about["protocolVersion"])


def with_stdout(evidence, text):
    noise = read_frame(text.encode()).noise
    return replace(evidence, events=(*evidence.events, *[Event(kind="noise", text=noise)] * bool(noise)))


PARTS = {
    "initialize": with_handshake,
    "stdout": with_stdout,
    "skill": with_skill,
    "SKILL.md": with_skill_file,
    "skills/get": lambda evidence, text: replace(
        evidence, skills=replace(evidence.skills, gets={SKILL: exchange(text)})
    ),
    "era": lambda evidence, text: replace(evidence, is_modern=text != "legacy" and evidence.is_modern),
    "url": lambda evidence, text: replace(evidence, url=text),
    "transport": lambda evidence, text: replace(evidence, transport=text),
    "listening on": lambda evidence, text: replace(evidence, bound_to=(text,)),
    "shutdown": lambda evidence, text: replace(evidence, shutdown=Shutdown(**json.loads(text))),
    "package": lambda evidence, text: replace(evidence, package=replace(evidence.package, **json.loads(text))),
}


def changed(evidence, example):
    for line in re.split(r"\n(?! )", example):
        part, text = " ".join(line.split()).split(": ", 1)
        where, _, method = part.rpartition(" ")
        if part in PARTS:
            evidence = PARTS[part](evidence, text)
        elif re.search("sent|received|reply to", part):
            evidence = with_message(evidence, part, text)
        elif method in KINDS:
            evidence = with_list(evidence, where, KINDS[method], text)
        else:
            evidence = replace(evidence, probes={**evidence.probes, part: exchange(text, evidence.probes.get(part))})
    return evidence


def verdict(rule, evidence, example):
    return verdict_on(rule, changed(evidence, example), AuditSettings(), Policy(Config()))


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
def test_the_good_example_passes_and_the_bad_one_fails(correct, rule):
    assert all(rule.doc)
    fitting = [evidence for evidence in correct if (evidence.package is not None) == (rule.on == "package")]
    passing = [evidence for evidence in fitting if verdict(rule, evidence, rule.doc.good).passed]
    assert passing
    assert verdict(rule, passing[0], rule.doc.bad).failed


VALUES = st.recursive(
    st.sampled_from([None, True, 0, -1, 1.5, 10**30, "", "a", "\ud800", "http://[", "skill://a/SKILL.md", "image"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["uri", "name", "type", "id"]), inner),
    max_leaves=4,
)


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@settings(max_examples=30)
@given(data=st.data())
def test_no_reply_however_malformed_crashes_a_rule(correct, data):
    evidence = replace(data.draw(st.sampled_from(correct[:-1])))
    spots = [spot for event in evidence.received("reply", "message") for spot in places(event.message)]
    chosen = [spots[at % len(spots)] for at in data.draw(st.lists(st.integers(0, 10**6), min_size=10, max_size=40))]
    originals = [holder[key] for holder, key in chosen]
    try:
        for holder, key in chosen:  # the probes and lists share these objects with the transcript
            holder[key] = data.draw(VALUES)
        report = build_report(evidence, judge(evidence, AuditSettings()), AuditSettings(), Gates(), None)
    finally:
        for (holder, key), original in zip(chosen, originals, strict=True):
            holder[key] = original
    assert 0 < report.score <= report.max_score
