"""How to reach a server: a command to start, or a URL."""

import os
import re
import shlex
import sys
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from ipaddress import ip_address
from urllib.parse import unquote, urlsplit

from msgspec import Struct

from shipworthy.core.errors import ShipworthyError
from shipworthy.wire import redaction

# As MCP clients do, we hand a server none of the caller's other variables, which often hold keys.
_INHERITED = (
    "APPDATA HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PATHEXT SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE"
    if sys.platform == "win32"
    else "HOME LOGNAME PATH SHELL TERM USER"
).split()


class StdioServer(Struct, frozen=True):
    command: tuple[str, ...]
    env: Mapping[str, str] = {}
    cwd: str | None = None
    expanded: tuple[str, ...] = ()  # values that a client's config took from the environment

    @property
    def environment(self) -> dict[str, str]:
        return {name: os.environ[name] for name in _INHERITED if name in os.environ} | dict(self.env)

    @property
    def credentials(self) -> list[str]:
        """The secrets whose names leave no doubt."""
        return [value for name, value in self.env.items() if redaction.is_credential_name(name) and len(value) >= 12]

    @property
    def secrets(self) -> Iterator[str]:
        yield from (*self.expanded, *redaction.secrets_in_command(self.command))
        for name, value in self.env.items():
            yield from redaction.secrets_in_setting(name, value)

    @property
    def shown(self) -> str:
        redactor = redaction.Redactor(self.secrets)
        return shlex.join(map(redactor.text, self.command))


class HttpServer(Struct, frozen=True):
    """Make one with `http_server`."""

    url: str  # without user name, password or fragment
    headers: Mapping[str, str] = {}
    expanded: tuple[str, ...] = ()  # also what was taken out of the URL

    @property
    def authenticated(self) -> bool:
        return any(name.lower() == "authorization" for name in self.headers)

    @property
    def credentials(self) -> list[str]:
        """The secrets whose names leave no doubt."""
        named = [header for header in self.headers.items() if redaction.is_credential_name(header[0])]
        return [secret for header in named for secret in redaction.secrets_in_header(*header)]

    @property
    def secrets(self) -> Iterator[str]:
        yield from (*self.expanded, *redaction.secrets_in_url(self.url))
        for name, value in self.headers.items():
            yield from redaction.secrets_in_header(name, value)

    @property
    def shown(self) -> str:
        address, mark, query = self.url.partition("?")
        in_address = redaction.Redactor(redaction.secrets_in_url(address))
        return in_address.text(address) + mark + re.sub(r"(?<![^&])([^&=]*=)?[^&]+", rf"\1{redaction.MASK}", query)


Server = StdioServer | HttpServer


def is_url(target: str) -> bool:
    return target.lower().startswith(("http://", "https://"))


def is_loopback(url: str) -> bool:
    host = (origin_of(url) or ("", "", 0))[1].rstrip(".")
    try:
        return host == "localhost" or host.endswith(".localhost") or ip_address(host).is_loopback
    except ValueError:
        return False


def origin_of(url: str) -> tuple[str, str, int] | None:
    """Scheme, host and port; None for anything but an http or https URL."""
    try:
        parts = urlsplit(url)
        port = parts.port or {"http": 80, "https": 443}.get(parts.scheme)
    except ValueError:
        return None
    return (parts.scheme, parts.hostname, port) if is_url(url) and parts.hostname and port else None


def http_server(url: str, headers: Mapping[str, str] = {}, token: str | None = None) -> HttpServer:
    """An `Authorization` header wins over the token, and the token over a password in the URL."""
    if origin_of(url) is None or re.search(r"[\x00-\x20\x7f]", url):
        raise ShipworthyError("usage", "The URL is not valid. It should look like https://example.com/mcp.")
    parts = urlsplit(url)
    userinfo, _, host = parts.netloc.rpartition("@")
    token = (token or "").strip()
    if not any(name.lower() == "authorization" for name in headers) and (token or userinfo):
        basic = b64encode(unquote(userinfo if ":" in userinfo else f"{userinfo}:").encode(errors="replace")).decode()
        headers = {**headers, "Authorization": f"Bearer {token}" if token else f"Basic {basic}"}
    for name, value in headers.items():  # the errors of HTTP libraries quote the value
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
            raise ShipworthyError("usage", "A header's name is not valid. Write it as --header 'Name: Value'.")
        if not re.fullmatch(r"[\t -~]*", value):
            raise ShipworthyError("usage", f"The value of the {name} header holds a line break or is not ASCII.")
    bare = parts._replace(netloc=host, fragment="").geturl()
    return HttpServer(bare, headers, (token, *redaction.secrets_in_url(url)))


def parse_headers(lines: Iterable[str]) -> dict[str, str]:
    pairs = [line.partition(":") for line in lines]
    if not all(colon for _, colon, _ in pairs):
        raise ShipworthyError("usage", "A header has no colon. Write it as --header 'Name: Value'.")
    return {name.strip(): value.strip() for name, _, value in pairs}


def parse_env(settings: Iterable[str]) -> dict[str, str]:
    """`NAME=VALUE` sets a variable, and a bare `NAME` passes on the caller's."""
    env = {}
    for name, equals, value in (setting.partition("=") for setting in settings):
        if not re.fullmatch(r"[A-Za-z_][\w.]*", name):
            raise ShipworthyError("usage", "--env takes NAME=VALUE, or the NAME of a variable to pass on.")
        if not equals and name not in os.environ:
            raise ShipworthyError("usage", f"--env {name}: that variable is not set.")
        env[name] = value if equals else os.environ[name]
    return env
