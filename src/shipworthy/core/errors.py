"""The one error type. `cli.main` is the only place that turns it into an exit status."""

from collections.abc import Iterable


class ShipworthyError(Exception):
    """The run cannot go on. `code` is a stable slug for programs; `message` names the cause and the next step."""

    def __init__(self, code: str, message: str, *, exit_status: int = 2) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.exit_status = exit_status

    def __str__(self) -> str:
        return self.message


class UnreadableError(ShipworthyError):
    """One file cannot be used. A caller that has other files to read turns this into a `Skip`."""

    def __init__(self, file: str, reason: str, line: int | None = None) -> None:
        super().__init__("unreadable", f"{file}: {reason}")
        self.args = (file, reason, line)  # so that it survives pickling between worker processes
        self.file = file
        self.reason = reason
        self.line = line


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to an error, or nothing when no choice is close."""
    from difflib import get_close_matches

    by_lower_case = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word.lower(), by_lower_case, n=1)
    return f" Did you mean `{by_lower_case[close[0]]}`?" if close else ""
