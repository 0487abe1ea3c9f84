"""Checks a value against a server's schema. Run as a program, it reads the two from stdin."""

import json
import subprocess
import sys
from typing import Any

import jsonschema_rs

_SECONDS = 10
_BACKTRACKS = 100_000


def mismatch(schema: Any, value: Any) -> str | None:
    """Completes "The value ...". References can make validation endless, and only a process can be stopped."""
    from shipworthy.core.process import Child

    if 'ref"' not in json.dumps(schema).lower():
        return _mismatch(schema, value)
    with Child([sys.executable, "-P", "-m", __name__], stdin=subprocess.PIPE) as child:
        try:
            answer, _ = child.process.communicate(json.dumps([schema, value]).encode(), _SECONDS)
        except subprocess.TimeoutExpired:
            return f"cannot be checked against its `outputSchema` within {_SECONDS} s"
    return json.loads(answer or '"cannot be checked against its `outputSchema`, which crashes the validator"') or None


def _mismatch(schema: Any, value: Any) -> str | None:
    try:
        patterns = jsonschema_rs.FancyRegexOptions(backtrack_limit=_BACKTRACKS)
        validator = jsonschema_rs.validator_for(schema, offline=True, pattern_options=patterns, mask="the value")
        error = next(validator.iter_errors(value), None)
    except (ValueError, jsonschema_rs.ReferencingError) as fault:
        return f"cannot be checked, as its `outputSchema` is unusable: {str(fault).splitlines()[0][:200]}"
    if error is None:
        return None
    where = "".join(f"/{step}" for step in error.instance_path)
    return f"does not match its `outputSchema` at `{where[:200] or '/'}`: {error.message[:200]}"


if __name__ == "__main__":
    json.dump(_mismatch(*json.load(sys.stdin.buffer)), sys.stdout)
