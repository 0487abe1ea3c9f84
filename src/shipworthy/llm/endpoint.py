"""Which model to ask, and where. Only the command line and the environment say so, never a target's own config."""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Any, Literal, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from shipworthy.core.errors import ShipworthyError, UnreadableError, did_you_mean
from shipworthy.core.jsondoc import parse_json

Api = Literal["openai", "anthropic"]

_OLLAMA_PORT = 11434
_SHORTEST_KEY = 8
_KEY_NAME = re.compile(r"key|token|secret|auth|password|sig|code", re.IGNORECASE)


class _Provider(NamedTuple):
    api: Api
    url: str
    url_variable: str
    key_variable: str


_PROVIDERS = {
    "openai": _Provider("openai", "https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY"),
    "anthropic": _Provider("anthropic", "https://api.anthropic.com", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"),
    "ollama": _Provider("openai", "127.0.0.1", "OLLAMA_HOST", "OLLAMA_API_KEY"),
}


@dataclass(frozen=True)
class Endpoint:
    api: Api
    base_url: str
    model: str
    api_key: str = field(default="", repr=False)
    overrides: Mapping[str, Any] = field(default_factory=dict, repr=False)  # merged into every request

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).netloc

    @property
    def is_local(self) -> bool:
        name = urlsplit(self.base_url).hostname or ""
        try:
            return ip_address(name).is_loopback
        except ValueError:
            return name == "localhost"

    @property
    def secrets(self) -> list[str]:
        """The key, wherever it was put. One as short as `x` is a placeholder, and is in every text."""
        query = urlsplit(self.base_url).query
        as_sent = [parameter.partition("=")[::2] for parameter in query.split("&")]
        named = [("key", self.api_key), *as_sent, *parse_qsl(query), *_texts_in("", self.overrides)]
        return [text for name, text in named if len(text) >= _SHORTEST_KEY and _KEY_NAME.search(name)]

    @property
    def identity(self) -> str:
        """All that can change an answer. It is a digest, since a URL or an override may hold a key."""
        facts = json.dumps([self.api, self.base_url, self.model, self.overrides], sort_keys=True)
        return hashlib.sha256(facts.encode()).hexdigest()


def _texts_in(name: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, Mapping):
        for member in value.items():
            yield from _texts_in(*member)


def compatible_endpoint(base_url: str, model: str, api_key: str, overrides: str) -> Endpoint:
    """An OpenAI-compatible endpoint, as the reference command line names one."""
    missing = ["--base-url (or TDQS_BASE_URL)"] * (not base_url) + ["--model (or TDQS_MODEL)"] * (not model)
    if missing:
        raise _misconfigured(f"it lacks {' and '.join(missing)}")
    return _checked(Endpoint("openai", base_url, model, api_key, _parsed(overrides)), "--api-key (or TDQS_API_KEY)")


def provider_endpoint(spec: str, base_url: str = "", api_key: str = "", overrides: str = "") -> Endpoint:
    """The endpoint for `provider:model`, with the provider's own variables for what is not given."""
    name, _, model = (part.strip() for part in spec.partition(":"))
    provider = _PROVIDERS.get(name.lower())
    if provider is None or not model:
        hint = "" if provider else did_you_mean(name, _PROVIDERS)
        raise ShipworthyError("bad_judge", f"--llm takes PROVIDER:MODEL, with one of {', '.join(_PROVIDERS)}.{hint}")
    url = base_url or variable(provider.url_variable) or provider.url
    if name.lower() == "ollama":
        url = _ollama_url(url)
    key = api_key or variable(provider.key_variable)
    return _checked(Endpoint(provider.api, url, model, key, _parsed(overrides)), provider.key_variable)


def variable(name: str) -> str:
    """CI sets a secret that does not exist to the empty string, so empty means unset."""
    return os.environ.get(name, "").strip()


def _ollama_url(host: str) -> str:
    """`OLLAMA_HOST` is often a bare host, with or without a port."""
    host = host.rstrip("/").removesuffix("/v1")
    if "://" not in host:
        host = f"http://{host}" if re.search(r":\d+$", host) else f"http://{host}:{_OLLAMA_PORT}"
    return f"{host}/v1"


def _parsed(overrides: str) -> dict[str, Any]:
    try:
        value = parse_json("--request-overrides", overrides or "{}")
    except UnreadableError as error:
        raise ShipworthyError("bad_judge", f"--request-overrides is {error.reason}.") from error
    if not isinstance(value, dict):
        raise ShipworthyError("bad_judge", "--request-overrides must be a JSON object.")
    return value


def _checked(endpoint: Endpoint, key_source: str) -> Endpoint:
    # No message here quotes the URL or the key.
    if not _is_plain_url(endpoint.base_url):
        raise _misconfigured("its base URL should look like https://host/v1, with no user name or password")
    if not re.fullmatch(r"[!-~]*", endpoint.api_key):
        raise _misconfigured(f"{key_source} holds a space, a line break or a character that is not ASCII")
    if not endpoint.api_key and endpoint.base_url.lower().startswith("https:") and not endpoint.is_local:
        raise _misconfigured(f"it lacks {key_source}")
    return endpoint


def _is_plain_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        is_complete = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return is_complete and "@" not in parts.netloc and url.isprintable() and " " not in url


def _misconfigured(problem: str) -> ShipworthyError:
    return ShipworthyError("bad_judge", f"The model judge is not fully configured: {problem}.")
