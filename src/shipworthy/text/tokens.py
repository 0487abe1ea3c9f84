"""How many tokens a text costs a model. Every vendor's tokenizer differs, so this is an estimate."""

import json

from shipworthy.text.patterns import Pattern

# Each match is about one token: a word or a part of a long one, a few digits or marks, or one ideograph.
_PIECE = Pattern(
    r"[A-Z]?[a-z]{1,10}|[A-Z]{1,4}|\d{1,3}|[!-/:-@\[-`{-~]{1,4}|\s{2,16}|[\x80-\u2e7f]{1,3}|[^\x00-\u2e7f]"
)


def estimate_tokens(text: str) -> int:
    return _PIECE.compiled.subn("", text)[1]


def estimate_json_tokens(value: object) -> int:
    """The cost of a JSON value, written without spaces."""
    return estimate_tokens(json.dumps(value, ensure_ascii=False, separators=(",", ":")))
