"""Canaries: what the user gives us to sign in with shows nowhere, although the server repeats it wherever it can."""

import base64
import json
import os
import secrets
from pathlib import Path

import pytest
from audit.reading import failures, stdio

from shipworthy.wire.redaction import Redactor, secrets_in_command
from shipworthy.wire.servers import http_server

FORMATS = ["tty", "json", "html"]  # SARIF is written beside each


@pytest.fixture
def canary():
    return "k" + secrets.token_hex(12)


def assert_unseen(canary, result, folder):
    """In the output, or in any file that the run wrote; nor may a part of it show."""
    files = [*folder.rglob("*"), *Path(os.environ["XDG_CACHE_HOME"]).parent.rglob("*")]
    written = [file.read_bytes().decode(errors="replace") for file in files if file.is_file()]
    everything = "".join([result.stdout, result.stderr, *written])
    assert "[masked]" in everything.replace("\\", "")
    assert not [at for at in range(len(canary) - 7) if canary[at : at + 8] in everything]


@pytest.mark.parametrize("format_name", FORMATS)
def test_a_token_a_header_and_a_query(shipworthy, site, canary, tmp_path, format_name):
    token, key, query = canary, canary[::-1], canary.upper()
    url = site("echoes", "logs", "wrong-output", "refuse:prompts/list", token=token).url
    flags = ["--token", token, "--header", f"X-Api-Key: {key}", "--smoke", "-v", "--all", "--sarif", "out.sarif"]
    result = shipworthy("audit", "--format", format_name, *flags, f"{url}?api_key={query}")
    assert result.status == 4
    for secret in (token, key, query):
        assert_unseen(secret, result, tmp_path)


@pytest.mark.parametrize("before", ["", "u:", "me:", "user:"])
def test_a_secret_in_another_case_or_inside_base64(canary, before):
    redactor = Redactor([canary])
    assert redactor.text(canary.swapcase()) == redactor.data(canary.swapcase()) == "[masked]"
    assert redactor.text(canary[:12].swapcase()) == "[masked]"
    shown = redactor.text(base64.b64encode(f"{before}{canary}".encode()).decode())
    assert len(shown.partition("[masked]")[2]) <= 4
    assert len(shown.partition("[masked]")[0]) <= 8


def test_a_logged_token_is_a_finding(audit, site, canary, monkeypatch):
    monkeypatch.setenv("MCPSCORE_TOKEN", canary)
    report = audit(site("echoes", "logs", token=canary).url).json
    assert report["authenticated"]
    assert "security_logs_no_credentials" in failures(report)


def test_a_password_in_the_url(audit, site, canary, tmp_path):
    result = audit("-v", site("echoes").url.replace("://", f"://me:{canary}@"))
    assert_unseen(canary, result, tmp_path)
    assert_unseen(base64.b64encode(f"me:{canary}".encode()).decode(), result, tmp_path)


@pytest.mark.parametrize("quirks", ["banner", "exit:tools/list", "exit:initialize exit:server/discover"])
def test_a_variable_and_an_argument(audit, canary, tmp_path, quirks):
    result = audit("-v", "--env", f"ECHO={canary}", *stdio(*quirks.split()), f"--api-key={canary[::-1]}")
    assert_unseen(canary, result, tmp_path)
    assert_unseen(canary[::-1], result, tmp_path)


@pytest.mark.parametrize("command", ["tools", "lint", "grade"])
def test_the_other_commands(shipworthy, site, canary, tmp_path, command):
    result = shipworthy(command, "--json", "--token", canary, f"{site('echoes', token=canary).url}?key={canary[::-1]}")
    assert "error" not in result.json
    assert_unseen(canary, result, tmp_path)
    assert_unseen(canary[::-1], result, tmp_path)


@pytest.mark.parametrize(
    "flags",
    [
        ["--header", "{}"],
        ["--header", "X-Key: a\n{}"],
        ["--header", "X-Key:", "{}"],
        ["--token", "é{}"],
        ["--env", "={}"],
    ],
)
def test_a_mistyped_option_is_not_quoted(audit, site, canary, flags):
    result = audit(site().url, *(flag.format(canary) for flag in flags))
    assert result.status == 1
    assert canary not in result.stdout + result.stderr


def test_credentials_do_not_follow_a_server_to_another_origin(audit, site, canary):
    elsewhere, redirecting, pointing = site(), site(), site("sse")
    redirecting.pages["/mcp"] = elsewhere.url
    pointing.pages["endpoint"] = elsewhere.url
    for server in (redirecting, pointing):
        result = audit("--token", canary, server.url)
        assert (result.status, "origin" in result.stderr) == (2, True)
    assert elsewhere.seen == []


def test_metadata_is_fetched_without_credentials(audit, site, canary):
    server = site(token=canary)
    audit("--token", canary, "--header", f"X-Api-Key: {canary}", server.url)
    fetches = [headers for _, path, headers in server.seen if path.startswith("/.well-known")]
    assert len(fetches) == 2
    assert canary not in json.dumps(fetches)


@pytest.mark.parametrize(
    ("command", "found"),
    [
        (["serve", "--token", "hunter22"], ["hunter22"]),
        (["serve", "--db-password=hunter22"], ["hunter22"]),
        (["docker", "run", "-e", "API_KEY=hunter22"], ["hunter22"]),
        (["sh", "-c", "serve --secret hunter22 --port 80"], ["hunter22"]),
        (["serve", "postgres://me:hunter22@db/tides"], ["hunter22"]),
        (["mcp-remote", "--header", "Authorization: Bearer hunter22"], ["hunter22"]),
        (["npx", "-y", "@example/oauth-token-server", "--no-auth", "tides.db", "--port", "8080"], []),
    ],
)
def test_secrets_in_a_command_line(command, found):
    assert sorted({secret for secret in secrets_in_command(command) if secret and ":" not in secret}) == found


def test_a_secret_that_is_cut_short_or_rewritten_is_still_hidden():
    redactor = Redactor(['pass word/"12345'])
    for text in ('pass word/"1…', "pass%20word%2F%2212345", 'pass word/\\"12345'):
        assert redactor.text(f"saw {text}").removesuffix("…") == "saw [masked]"


def test_a_url_is_shown_without_its_secrets(canary):
    shown = http_server(f"https://me:pw@example.com/s/{canary}/mcp?a=1&key=2#3").shown
    assert shown == "https://example.com/s/[masked]/mcp?a=[masked]&key=[masked]"
