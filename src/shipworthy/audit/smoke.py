"""With `--smoke`: calls tools, on a connection of its own, so that the calls cannot change the score."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

from shipworthy.audit.arguments import invalid_arguments, parameter_headers, valid_arguments
from shipworthy.audit.conformance import mismatch
from shipworthy.audit.evidence import Evidence, is_inconclusive
from shipworthy.audit.gather.plan import open_session
from shipworthy.audit.gather.prober import MADE_UP, Notes, Prober
from shipworthy.audit.judge import sentence
from shipworthy.audit.results import Smoke, SmokeCheck, SmokeCoverage, SmokeSummary
from shipworthy.audit.shapes import shape_faults
from shipworthy.core.progress import tracked
from shipworthy.lint.evidence import ToolFacts
from shipworthy.wire.channel import USUAL, Headers
from shipworthy.wire.protocol import HEADER_MISMATCH, INTERNAL_ERROR, TOOLS, Json, dig
from shipworthy.wire.run import Run
from shipworthy.wire.servers import Server
from shipworthy.wire.transcript import Exchange

SmokeVerdict = Literal["pass", "fail", "skip"]
Judged = tuple[SmokeVerdict, str]

_SDK_DEFAULT = "This is the default of the official Python SDK, and of version 1 of the TypeScript SDK."


def smoke_test(server: Server, run: Run, evidence: Evidence, *, call_all: bool) -> Smoke:
    tools = evidence.definitions.named
    listing = evidence.judged_listings.get(TOOLS.name)
    checks: list[tuple[str, str | None, SmokeVerdict, str]] = []
    called = 0
    reason = "the audit is partial" if evidence.partial_reason else None if listing else "the server has no tools"
    if listing:
        caller = _Caller(server, run, evidence)
        for tool in tracked("Calling tools", tools):
            is_allowed = call_all or dig(tool.entry.definition, "annotations", "readOnlyHint") is True
            checks += [(name, tool.name, *judged) for name, judged in _check_tool(caller, tool, is_allowed=is_allowed)]
        checks.append(("smoke_unknown_tool", None, *_unknown_tool(caller)))
        if gap := listing.problem or run.cut_short:
            checks.append(("smoke_complete", None, "fail", f"Not every tool could be tried, since {gap}"))
        called = len(caller.called)
        caller.close()
    clean = evidence.redactor.text
    shown = [
        SmokeCheck(name, tool and clean(tool[:200]), verdict, clean(sentence(text)))
        for name, tool, verdict, text in checks
    ]
    summary = SmokeSummary(*(sum(check.verdict == verdict for check in shown) for verdict in ("pass", "fail", "skip")))
    return Smoke(reason is None, reason, call_all, summary, SmokeCoverage(called, len(tools)), shown)


class _Caller:
    def __init__(self, server: Server, run: Run, evidence: Evidence) -> None:
        self._open = partial(open_session, server, run, evidence.transport)
        self._probers: dict[bool, Prober] = {}
        self._is_modern = evidence.era == "modern" or TOOLS.name in evidence.stand_ins
        self.takes_parameter_headers = evidence.is_modern and evidence.transport == "streamable-http"
        self.called: set[str] = set()

    def call(
        self, tool: ToolFacts | None, arguments: Json, *, modern: bool = False, headers: Headers = USUAL
    ) -> Exchange:
        modern = modern or self._is_modern
        if modern not in self._probers:
            reopen = partial(self._open, modern=modern)
            self._probers[modern] = Prober(reopen(), Notes(), reopen)
        prober = self._probers[modern]
        if tool:
            self.called.add(tool.name)
            headers = {**(parameter_headers(tool.entry.get("inputSchema"), arguments) if modern else {}), **headers}
        params = {"name": tool.name if tool else MADE_UP, "arguments": arguments}
        answer = prober.session.request("tools/call", params, headers=headers)
        prober.recover_from(answer)
        return answer

    def close(self) -> None:
        for prober in self._probers.values():
            prober.session.channel.close()


def _check_tool(caller: _Caller, tool: ToolFacts, *, is_allowed: bool) -> Iterator[tuple[str, Judged]]:
    checks = {"smoke_structured_content": _structured_content, "smoke_invalid_arguments": _invalid_arguments}
    if caller.takes_parameter_headers and tool.input.having("x-mcp-header"):
        checks["smoke_parameter_headers"] = _parameter_headers
    for name, check in checks.items():
        if not is_allowed:
            yield name, ("skip", "The tool is not marked `readOnlyHint`; --call-all calls it all the same")
        elif dig(tool.entry.definition, "execution", "taskSupport") == "required":
            yield name, ("skip", "The tool runs only as a task")
        else:
            yield name, check(caller, tool)


def _unanswered(got: Exchange, what: str) -> Judged:
    return "skip" if is_inconclusive(got) else "fail", f"{what} drew {got.outcome}"


def _structured_content(caller: _Caller, tool: ToolFacts) -> Judged:
    if tool.output.root is None:
        return "skip", "The tool declares no `outputSchema`"
    got = caller.call(tool, valid_arguments(tool.input))
    if got.result is None:
        return ("skip", f"The made-up arguments drew {got.outcome}") if got.error else _unanswered(got, "The call")
    if fault := next(shape_faults("tools/call", got.result), None):
        return "fail", f"The result of {tool.label} is malformed: {fault[1]}"
    return _conformance(tool, got.result)


def _conformance(tool: ToolFacts, result: Json) -> Judged:
    if "structuredContent" in result:  # clients check it on an error result too
        if problem := mismatch(tool.entry.get("outputSchema"), result["structuredContent"]):
            return "fail", f"The `structuredContent` of {tool.label} {problem}"
        return "pass", "The `structuredContent` conforms to the `outputSchema`"
    if result.get("isError") or result.get("resultType", "complete") != "complete":
        return "skip", "The made-up arguments drew a tool error or a request for input"
    return "fail", f"{tool.label} declares an `outputSchema`, but returned no `structuredContent`"


def _invalid_arguments(caller: _Caller, tool: ToolFacts) -> Judged:
    if (arguments := invalid_arguments(tool.input)) is None:
        return "skip", "The `inputSchema` has nothing to break"
    got = caller.call(tool, arguments)
    if got.error or dig(got.result, "isError") is True:
        return "pass", "Arguments that break the `inputSchema` were refused"
    return _unanswered(got, f"Calling {tool.label} with arguments that break its `inputSchema`")


def _parameter_headers(caller: _Caller, tool: ToolFacts) -> Judged:
    arguments = valid_arguments(tool.input)
    header = next(iter(parameter_headers(tool.entry.get("inputSchema"), arguments)), None)
    if header is None or caller.call(tool, arguments, modern=True).result is None:
        return "skip", "No valid call with an `Mcp-Param-*` header was accepted"
    for what, value in (("missing", None), ("wrong", MADE_UP), ("ill-formed", "=?base64?!?=")):
        got = caller.call(tool, arguments, modern=True, headers={header: value})
        if (got.status, got.code) != (400, HEADER_MISMATCH):
            return _unanswered(got, f"In place of HTTP 400 and error -32020, a {what} `{header}` for {tool.label}")
    return "pass", "A missing, wrong or ill-formed `Mcp-Param-*` header was refused"


def _unknown_tool(caller: _Caller) -> Judged:
    got = caller.call(None, {})
    if got.code not in (None, INTERNAL_ERROR):
        return "pass", f"An unknown tool drew error {got.code}"
    if dig(got.result, "isError") is True:
        return "fail", f"An unknown tool should draw a JSON-RPC error, but drew a result with `isError`. {_SDK_DEFAULT}"
    return _unanswered(got, "In place of error -32602, an unknown tool")
