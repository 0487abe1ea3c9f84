"""A protected server's challenge, and the OAuth metadata by which clients sign in."""

from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from shipworthy.audit.checks import audit_rule
from shipworthy.audit.evidence import Evidence, Lost, Skipped
from shipworthy.audit.metadata import challenge_parameter, document_of, issuer_of
from shipworthy.audit.rules._replies import is_refused
from shipworthy.core.json_values import as_list
from shipworthy.core.rules import Hit
from shipworthy.wire.connect import GATE_STATUSES
from shipworthy.wire.protocol import LATEST_LEGACY, MODERN, Json, as_text
from shipworthy.wire.servers import is_loopback, origin_of
from shipworthy.wire.transcript import Exchange, excerpt

rule = partial(audit_rule, "security", on="probed-url", since="2025-06-18")

_ENDPOINTS = ("authorization_endpoint", "token_endpoint")


def _refusal(evidence: Evidence) -> Exchange:
    got = evidence.probe("anonymous")
    if got.status not in GATE_STATUSES:
        raise Skipped("insufficient-data" if got.failure else "not-applicable")
    return got


def _not_found(got: Exchange) -> str:
    outcome = "something other than a JSON object" if got.status == 200 else got.outcome
    return f"{excerpt(got.request.get('url'))} drew {outcome}"


def _resource(evidence: Evidence) -> Json:
    _refusal(evidence)
    if not (document := document_of(evidence.probe("resource_metadata"))):
        raise Lost("the server has no protected resource metadata")
    return document


def _authorization_server(evidence: Evidence) -> Json:
    _resource(evidence)
    if not (document := document_of(evidence.probes.get("server_metadata"))):
        raise Lost("no authorization server metadata was found")
    return document


def _is_secure(url: Any, evidence: Evidence) -> bool:
    """Plain HTTP will do on loopback, but only for a server that is itself there."""
    is_local = is_loopback(as_text(url)) and is_loopback(evidence.url or "")
    return is_local or (origin_of(as_text(url)) or ("",))[0] == "https"


def _is_this_server(resource: str, url: str, fetched_from: str) -> bool:
    if origin_of(resource) is None or origin_of(resource) != origin_of(url):
        return False
    path = urlsplit(resource).path.rstrip("/")
    # RFC 9728 derives the document's URL from the resource's, so the one at the root describes the origin.
    is_root = not path and fetched_from.rstrip("/").endswith("/.well-known/oauth-protected-resource")
    return is_root or path == urlsplit(url).path.rstrip("/")


@rule("HIGH")
def auth_www_authenticate(evidence: Evidence) -> Iterator[Hit]:
    """A refusal carries a `WWW-Authenticate` challenge.

    Why: Clients are not told how to sign in.
    Fix: Send `WWW-Authenticate: Bearer resource_metadata="..."` with the 401.
    Bad: anonymous: HTTP 401
    Good: anonymous: HTTP 401 WWW-Authenticate="Bearer"
    Source: MCP 2025-11-25, Authorization; RFC 6750, section 3
    """
    if not (got := _refusal(evidence)).headers.get("www-authenticate", "").strip():
        yield Hit(f"The HTTP {got.status} has no `WWW-Authenticate` header.")


@rule("MEDIUM")
def auth_unauthorized_status(evidence: Evidence) -> Iterator[Hit]:
    """A missing or invalid token draws 401.

    Why: Clients start to sign in, or refresh an expired token, only on a 401.
    Fix: Use 401 for a missing or invalid token, and keep 403 for a token that lacks a scope.
    Bad: invalid_token: HTTP 403
    Good: invalid_token: HTTP 401
    Source: MCP 2025-11-25, Authorization, Token Handling
    """
    for what, got in (("no", _refusal(evidence)), ("an invalid", evidence.probe("invalid_token"))):
        if got.status != 401:
            yield Hit(f"A request with {what} token should draw HTTP 401, but drew {got.outcome}", key=what)


@rule("HIGH")
def auth_invalid_token_rejected(evidence: Evidence) -> Iterator[Hit]:
    """A made-up bearer token is refused.

    Why: Anyone who sends any token is let in.
    Fix: Verify the token's signature, expiry and audience.
    Bad: invalid_token: HTTP 200 result {}
    Good: invalid_token: HTTP 401
    Source: MCP 2025-11-25, Authorization, Token Handling
    """
    _refusal(evidence)
    if not is_refused(got := evidence.probe("invalid_token")):
        yield Hit(f"A made-up bearer token should be refused, but drew {got.outcome}")


@rule("HIGH", on="url", since="2025-03-26")
def auth_token_not_in_query(evidence: Evidence) -> Iterator[Hit]:
    """A credential in the URL's query does not authenticate.

    Why: URLs end up in logs, histories and configuration files.
    Fix: Take the token from the `Authorization` header only.
    Bad: query_credential: HTTP 200 result {}
    Good: query_credential: HTTP 401
    Source: MCP 2025-11-25, Authorization, Token Requirements
    """
    if "query_credential" not in evidence.probes:
        raise Skipped
    if evidence.probe("query_credential").status == 200 and is_refused(evidence.probe("anonymous")):
        yield Hit("The server lets a request in on a credential in the URL's query.")


@rule("HIGH")
def auth_protected_resource_metadata(evidence: Evidence) -> Iterator[Hit]:
    """The server has protected resource metadata, which names it.

    Why: Clients cannot find the authorization server, or refuse metadata that describes another resource.
    Fix: Serve the document at `/.well-known/oauth-protected-resource`, with the endpoint's URL as `resource`.
    Bad: resource_metadata: HTTP 200 body {"resource": "https://other.example/mcp"}
    Good:
        url: https://example.com/mcp
        resource_metadata: HTTP 200 body {"resource": "https://example.com/mcp"}
    Source: MCP 2025-11-25, Authorization; RFC 9728, section 3.3
    """
    _refusal(evidence)
    got = evidence.probe("resource_metadata")
    if not (document := document_of(got)):
        yield Hit(f"No protected resource metadata was found: {_not_found(got)}.")
    elif not _is_this_server(as_text(document.get("resource")), evidence.url or "", got.request.get("url", "")):
        yield Hit(f"The metadata's `resource` is {excerpt(document.get('resource'))}, which is not this server's URL.")


@rule("MEDIUM")
def auth_challenge_references_metadata(evidence: Evidence) -> Iterator[Hit]:
    """The challenge's `resource_metadata` URL serves the document.

    Why: Clients follow that URL first, and some try nothing else.
    Fix: Point `resource_metadata` at the protected resource metadata.
    Bad: named_metadata: HTTP 404
    Good: named_metadata: HTTP 200 body {"resource": "https://example.com/mcp"}
    Source: MCP 2025-11-25, Authorization, Protected Resource Metadata Discovery Requirements
    """
    refusal = _refusal(evidence)
    if "www-authenticate" not in refusal.headers:
        raise Lost("the refusal has no challenge")
    if challenge_parameter(refusal, "resource_metadata") is None:
        if (evidence.version or LATEST_LEGACY) >= LATEST_LEGACY:
            raise Skipped  # since then, the well-known path alone will do
        yield Hit("The challenge has no `resource_metadata` parameter.")
    elif "resource" not in document_of(got := evidence.probe("named_metadata")):
        yield Hit(f"The challenge's `resource_metadata` leads to no metadata: {_not_found(got)}.")


@rule("HIGH")
def auth_authorization_servers_https(evidence: Evidence) -> Iterator[Hit]:
    """The metadata names at least one authorization server, each over HTTPS.

    Why: Clients have nowhere to sign in, or would do so in the clear.
    Fix: List the issuer's HTTPS URL in `authorization_servers`.
    Bad: resource_metadata: HTTP 200 body {"authorization_servers": ["http://login.example.com"]}
    Good: resource_metadata: HTTP 200 body {"authorization_servers": ["https://login.example.com"]}
    Source: MCP 2025-11-25, Authorization, Authorization Server Location
    """
    if not (issuers := as_list(_resource(evidence).get("authorization_servers"))):
        yield Hit("The metadata's `authorization_servers` is missing or empty.")
    for issuer in issuers:
        if not _is_secure(issuer, evidence):
            yield Hit(f"The authorization server {excerpt(issuer)} is not an HTTPS URL.")


@rule("MEDIUM")
def auth_metadata_https(evidence: Evidence) -> Iterator[Hit]:
    """The protected resource metadata is served over HTTPS, and names an HTTPS resource.

    Why: Anyone on the path can send clients to an authorization server of their own.
    Fix: Build both URLs from the public HTTPS address, not from the one behind the proxy.
    Bad: resource_metadata: HTTP 200 body {"resource": "http://example.com/mcp"}
    Good: resource_metadata: HTTP 200 body {"resource": "https://example.com/mcp"}
    Source: RFC 9728, sections 1.2 and 7.1
    """
    for url in (_resource(evidence).get("resource"), evidence.probe("resource_metadata").request.get("url")):
        if not _is_secure(url, evidence):
            yield Hit(f"The protected resource metadata uses {excerpt(url)}, which is not an HTTPS URL.")


@rule("LOW")
def auth_scopes_advertised(evidence: Evidence) -> Iterator[Hit]:
    """The protected resource metadata lists scopes.

    Why: Clients cannot ask for only the access that they need.
    Fix: List the basic scopes in `scopes_supported`.
    Bad: resource_metadata: HTTP 200 body {"scopes_supported": []}
    Good: resource_metadata: HTTP 200 body {"scopes_supported": ["tides.read"]}
    Source: MCP 2025-11-25, Authorization, Scope Selection Strategy
    """
    if not as_list(_resource(evidence).get("scopes_supported")):
        yield Hit("The metadata's `scopes_supported` is missing or empty.")


@rule("HIGH")
def auth_server_metadata_present(evidence: Evidence) -> Iterator[Hit]:
    """The authorization server has metadata with both endpoints, and exactly the advertised issuer.

    Why: Clients must refuse metadata whose issuer differs, if only by a trailing slash.
    Fix: Serve RFC 8414 or OpenID metadata, and copy its `issuer` into `authorization_servers` unchanged.
    Bad: resource_metadata: HTTP 200 body {"authorization_servers": ["https://login.example.com/"]}
    Good:
        resource_metadata: HTTP 200 body {"authorization_servers": ["https://login.example.com"]}
        server_metadata: HTTP 200 body {"issuer": "https://login.example.com",
            "authorization_endpoint": "https://login.example.com/a", "token_endpoint": "https://login.example.com/t"}
    Source: MCP 2026-07-28, Authorization Server Metadata Discovery; RFC 8414, section 3.3
    """
    _resource(evidence)
    if not (advertised := issuer_of(evidence.probe("resource_metadata"))):
        raise Lost("the protected resource metadata names no authorization server")
    if not (document := document_of(got := evidence.probe("server_metadata"))):
        yield Hit(f"No authorization server metadata was found: {_not_found(got)}.")
        return
    if document.get("issuer") != advertised:
        yield Hit(
            f"The metadata's `issuer` is {excerpt(document.get('issuer'))}, but {excerpt(advertised)} is advertised."
        )
    for endpoint in _ENDPOINTS:
        if not as_text(document.get(endpoint)):
            yield Hit(f"The authorization server's metadata has no `{endpoint}`.", key=endpoint)


@rule("HIGH")
def auth_server_metadata_pkce(evidence: Evidence) -> Iterator[Hit]:
    """The authorization server advertises PKCE with S256.

    Why: Clients must refuse to sign in without it.
    Fix: List `S256` in `code_challenge_methods_supported`.
    Bad: server_metadata: HTTP 200 body {"code_challenge_methods_supported": ["plain"]}
    Good: server_metadata: HTTP 200 body {"code_challenge_methods_supported": ["S256"]}
    Source: MCP 2025-11-25, Authorization, Authorization Code Protection
    """
    if "S256" not in as_list(_authorization_server(evidence).get("code_challenge_methods_supported")):
        yield Hit("`code_challenge_methods_supported` does not list the PKCE method S256.")


@rule("HIGH")
def auth_server_endpoints_https(evidence: Evidence) -> Iterator[Hit]:
    """The authorization server's endpoints use HTTPS.

    Why: Passwords, codes and tokens travel in the clear.
    Fix: Advertise every endpoint under its public HTTPS address.
    Bad: server_metadata: HTTP 200 body {"token_endpoint": "http://login.example.com/token"}
    Good: server_metadata: HTTP 200 body {"token_endpoint": "https://login.example.com/token"}
    Source: MCP 2025-11-25, Authorization, Communication Security
    """
    for key, url in _authorization_server(evidence).items():
        if key.endswith("_endpoint") and url is not None and not _is_secure(url, evidence):
            yield Hit(f"The authorization server's {excerpt(key)} is {excerpt(url)}, which is not HTTPS.", key=key)


@rule("MEDIUM")
def auth_client_registration_advertised(evidence: Evidence) -> Iterator[Hit]:
    """A new client can get a client id.

    Why: Every user has to register a client by hand before signing in.
    Fix: Support client ID metadata documents, or offer a `registration_endpoint`.
    Bad: server_metadata: HTTP 200 body {"issuer": "https://login.example.com"}
    Good: server_metadata: HTTP 200 body {"client_id_metadata_document_supported": true}
    Source: MCP 2025-11-25, Authorization, Client Registration Approaches
    """
    document = _authorization_server(evidence)
    takes_documents = document.get("client_id_metadata_document_supported") is True
    if not takes_documents and not _is_secure(document.get("registration_endpoint"), evidence):
        yield Hit("Neither client ID metadata documents nor an HTTPS `registration_endpoint` is advertised.")


@rule("LOW", since=MODERN)
def auth_iss_parameter_supported(evidence: Evidence) -> Iterator[Hit]:
    """The authorization server names itself in its responses.

    Why: Clients cannot detect a mix-up between two authorization servers.
    Fix: Add `iss` to authorization responses, and say so in the metadata.
    Bad: server_metadata: HTTP 200 body {"issuer": "https://login.example.com"}
    Good: server_metadata: HTTP 200 body {"authorization_response_iss_parameter_supported": true}
    Source: MCP 2026-07-28, Authorization; RFC 9207 (SHOULD)
    """
    if _authorization_server(evidence).get("authorization_response_iss_parameter_supported") is not True:
        yield Hit("`authorization_response_iss_parameter_supported` is not true.")
