"""Keeps the user's own credentials out of everything we show, even where a server echoes them."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import quote, quote_plus, unquote, unquote_plus

from shipworthy.core.secrets import mask_secrets

MASK = "[masked]"
_SHORTEST = 4  # hiding every "1" or "on" would say more than it hid
_FRAGMENT = 8  # excerpts cut text short, so a run this long of a secret is hidden too
_CREDENTIAL_NAME = re.compile(
    r"token|secret|passw|pwd|credential|auth|bearer|cookie|signature|jwt|dsn|(?:api|access|private)[-_]?key"
    r"|(?<![a-z])(?:key|pat|pass|sig)(?![a-z])",
    re.IGNORECASE,
)
_URL = re.compile(r"://(?:(?P<user>[^/?#\s]*)@)?[^/?#\s]*(?P<path>[^?#\s]*)(?P<rest>\S*)")
_RANDOM_WORD = re.compile(r"(?=.*\d)(?=.*[A-Za-z])(?=.*[A-Za-z0-9]{16})\w[\w=+-]{19,500}")
_RANDOM_SEGMENT = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w=+%-]{24,}")


class Redactor:
    def __init__(self, secrets: Iterable[str] = ()) -> None:
        forms = {form for secret in secrets if len(secret) >= _SHORTEST for form in _forms_of(secret)}
        self._whole = re.compile("|".join(map(_pattern_for, sorted(forms, key=len, reverse=True))) or "(?!)")
        self._fragments = {
            form[at : at + _FRAGMENT].lower() for form in forms for at in range(len(form) - _FRAGMENT + 1)
        }
        self._active = bool(forms)

    def finds(self, text: str) -> bool:
        return self._whole.search(text) is not None

    def text(self, text: str) -> str:
        """For a message: no secret, no long piece of one, and nothing else that is shaped like a key."""
        text = self._whole.sub(MASK, text)
        parts: list[str] = []
        copied = 0
        for at in range(len(text) - _FRAGMENT + 1) if self._fragments else ():
            if text[at : at + _FRAGMENT].lower() in self._fragments:
                if at > copied or not parts:
                    parts += [text[copied:at], MASK]
                copied = at + _FRAGMENT
        return mask_secrets("".join(parts) + text[copied:])

    def data(self, value: Any) -> Any:
        """For JSON that is still to be analysed: whole secrets only, so that honest text is not disturbed."""
        if not self._active:
            return value
        if isinstance(value, dict):
            return {self.data(key): self.data(member) for key, member in value.items()}
        if isinstance(value, list):
            return list(map(self.data, value))
        return self._whole.sub(MASK, value) if isinstance(value, str) else value


def is_credential_name(name: str) -> bool:
    return _CREDENTIAL_NAME.search(name) is not None


def secrets_in_setting(name: str, value: str) -> Iterator[str]:
    """Of a variable or query parameter, whose name need not give a secret away."""
    yield from secrets_in_url(value)
    is_a_word = len(value) < _FRAGMENT or re.fullmatch(r"[a-z_,-]{,15}", value)
    if is_credential_name(name) or not (is_a_word or name.upper().endswith(("PATH", "HOME", "DIR"))):
        yield value


def secrets_in_header(name: str, value: str) -> Iterator[str]:
    if name.lower().endswith("authorization"):
        yield value.split(" ", 1)[-1].strip()  # the scheme is no secret, and a server may echo the token alone
    elif name.lower() == "cookie":
        yield from (cookie.split("=", 1)[-1].strip() for cookie in value.split(";"))
    else:
        yield value


def secrets_in_url(text: str) -> Iterator[str]:
    if url := _URL.search(text):
        user, _, password = (url["user"] or "").partition(":")
        yield from (password or user, unquote(password or user), unquote(url["user"] or ""))
        if password and len(user) >= 2 * _FRAGMENT:  # some services take the key as the user name
            yield user
        yield from filter(_RANDOM_SEGMENT.fullmatch, url["path"].split("/"))
        for pair in re.split(r"[?&#]", url["rest"]):
            name, _, value = pair.partition("=")
            if is_credential_name(name) or len(value or name) >= _FRAGMENT:
                yield from (value or name, unquote_plus(value or name))


def secrets_in_command(command: Sequence[str]) -> Iterator[str]:
    """What follows `--api-key`, `TOKEN=` or `Authorization:`, and credentials in URLs. `sh -c` lines are read too."""
    for before, argument in zip(("", *command), command, strict=False):
        yield from secrets_in_url(argument)
        is_named = re.fullmatch(r"--?(?!-?no-)[\w-]+", before) and is_credential_name(before) and argument[:2] != "--"
        if is_named or _RANDOM_WORD.fullmatch(argument):
            yield argument
        elif before in ("-H", "--header", "--headers") and ":" in argument:
            name, _, value = argument.partition(":")
            yield from secrets_in_header(name, value.strip())
        named = r"""(?<![\w-])(?=(-[\w-]+ +|[\w-]+["']?[=:] *)["']?(?:Bearer |Basic )?([^\s"']+))"""
        yield from (value for name, value in re.findall(named, argument) if is_credential_name(name))


def _forms_of(secret: str) -> set[str]:
    """The secret, and the ways in which a server or a library commonly rewrites it."""
    raw = secret.encode(errors="replace")
    # Inside a longer text, such as `user:secret`, its Base64 depends on the offset at which it starts.
    in_base64 = {b64encode(raw[skip:]).decode().rstrip("=") for skip in range(3 if len(raw) >= _FRAGMENT else 1)}
    return {secret, json.dumps(secret)[1:-1], quote(raw, safe=""), quote_plus(raw), *in_base64}


def _pattern_for(form: str) -> str:
    if len(form) >= 2 * _FRAGMENT:  # too long to be an honest word in another letter case
        return f"(?i:{re.escape(form)})"
    return re.escape(form) if len(form) >= _FRAGMENT else rf"(?<![A-Za-z0-9]){re.escape(form)}(?![A-Za-z0-9])"
