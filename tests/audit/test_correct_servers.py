"""A correct server loses no points, in any era, on any transport, and however it goes about being correct."""

import ssl
import time
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from audit.reading import failures, skips, stdio, tides

from shipworthy.wire.connect import open_channel
from shipworthy.wire.run import open_run
from shipworthy.wire.servers import StdioServer
from shipworthy.wire.session import Session

NOT_LATEST = {"protocol_version_latest"}


@pytest.mark.parametrize("over_http", [False, True])
@pytest.mark.parametrize(("quirk", "era"), [("legacy", "legacy"), ("modern", "modern"), ("dual", "dual-era")])
def test_each_era_on_each_transport(audit, site, over_http, quirk, era):
    quirks = (quirk, "skills", "parameter-header")
    result = audit("--smoke", *([site(*quirks).url] if over_http else stdio(*quirks)))
    report = result.json
    assert result.status == 0
    assert set(failures(report)) == (NOT_LATEST if era == "legacy" else set())
    assert (report["spec"]["era"], report["transport"]) == (era, "streamable-http" if over_http else "stdio")
    assert report["readiness"]["counted_in_main"] == (era != "legacy")
    assert report["smoke"]["coverage"] == {"tools_called": 2, "tools_total": 2}  # the second is on page 2
    assert report["skills"]["skills_listed"] == 1
    counted = report["results"] + report["readiness"]["results"] * (era != "legacy")
    assert report["max_score"] == sum(each["severity_value"] for each in counted)
    assert report["score"] == sum(each["severity_value"] for each in counted if each["passed"])


def test_http_with_sse(audit, site):
    report = audit("--smoke", site("sse").url).json
    assert report["transport"] == "sse"
    assert set(failures(report)) == NOT_LATEST | {"transport_streamable_http"}
    assert report["smoke"]["summary"] == {"passed": 5, "failed": 0, "skipped": 0}


@pytest.mark.parametrize("revision", ["2024-11-05", "2025-03-26", "2025-06-18"])
def test_older_revisions_are_judged_by_their_own_rules(audit, revision):
    report = audit(*stdio(revision)).json
    assert report["spec"]["negotiated_version"] == revision
    assert set(failures(report)) == NOT_LATEST
    assert skips(report)["server_icons_present"] == "not-applicable"
    assert ("tools_title_present_in_all" in skips(report)) == (revision < "2025-06-18")


@pytest.mark.parametrize(
    "quirks",
    [["floods-stderr"], ["logs"], ["ignore:server/discover"], ["2025-03-26", "refuses-other-revisions"]],
    ids=" ".join,
)
def test_oddities_that_are_allowed_on_stdio(audit, give_up_on, quirks):
    give_up_on(*quirks)
    assert set(failures(audit(*stdio(*quirks)).json)) == NOT_LATEST


def test_the_time_that_a_server_takes_to_start_is_not_held_against_its_first_reply():
    with open_run() as run:
        session = Session(open_channel(StdioServer(tuple(tides("starts-slowly"))), run), modern=False)
        started = time.monotonic()
        session.initialize(timeout=0.001)
        assert time.monotonic() - started > 0.2


def test_a_handshake_that_is_answered_late_still_opens_the_session(shipworthy, give_up_on):
    give_up_on("ignore:initialize")
    (server,) = shipworthy("tools", "--json", *stdio("late:initialize")).json["servers"]
    assert len(server["tools"]) == 2


def test_a_discovery_that_is_answered_late_still_counts(audit, monkeypatch):
    discover = Session.discover
    monkeypatch.setattr(Session, "discover", lambda session, timeout=None: discover(session, 0.01))
    report = audit(*stdio("dual", "late:server/discover")).json
    assert (report["spec"]["era"], failures(report)) == ("dual-era", {})


@pytest.mark.parametrize("quirk", ["polls", "rate-limits"])
def test_oddities_that_are_allowed_over_http(audit, site, quirk):
    result = audit("--fail-under", 95, site(quirk).url)
    assert (result.status, set(failures(result.json))) == (0, NOT_LATEST)


def test_a_redirect_within_the_origin_is_followed(audit, site):
    server = site()
    server.pages["/old"] = "/mcp"
    assert set(failures(audit(f"{server.origin}/old").json)) == NOT_LATEST


@pytest.fixture
def certificate(tmp_path):
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=tides")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (tmp_path / "tls.pem").write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem) + private)
    return tmp_path / "tls.pem"


def test_https_needs_a_certificate_that_verifies(audit, site, certificate, monkeypatch):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    url = site(tls=context).url
    refused = audit(url)
    assert refused.status == 2
    assert "certificate" in refused.json["error"]["message"]
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    passed = {result["rule_id"] for result in audit(url).json["results"] if result["passed"]}
    assert "security_tls_enabled" in passed
