"""LCOV tracefiles, with both the `FN`/`FNDA` and the newer `FNL`/`FNA` function records."""

from collections import defaultdict
from collections.abc import Iterable

from shipworthy.risk.evidence.report import Call, FileCoverage, Report, UnusableReportError, did_run

# Rust, C++ and Swift list each instance of a generic function under its own mangled name.
_MANGLED = ("_R", "_Z", "__R", "__Z", "$s", "_$s")


class _Record:
    """One `SF` section."""

    def __init__(self, file: FileCoverage) -> None:
        self.file = file
        self._starts: defaultdict[str, list[int]] = defaultdict(list)
        self._runs: defaultdict[str, list[bool]] = defaultdict(list)
        self._indexed_starts: dict[str, int] = {}

    def read(self, tag: str, value: str) -> None:
        first, _, rest = value.partition(",")
        if tag == "DA":
            if not rest:
                raise ValueError(value)
            self.file.add_line(int(first), did_run(rest.partition(",")[0]))
        elif tag == "FN":
            end, comma, name = rest.partition(",")
            self._starts[name if comma and end.isdecimal() else rest].append(int(first))
        elif tag == "FNDA":
            self._runs[rest].append(did_run(first))
        elif tag == "FNL":
            self._indexed_starts[first] = int(rest.partition(",")[0])
        elif tag == "FNA" and first in self._indexed_starts:  # the aliases of one index are one function
            self.file.calls.add(Call(self._indexed_starts[first], "", did_run(rest.partition(",")[0])))

    def finish(self) -> None:
        """Counters name their function only by name, so repeats of a name are paired in order or not at all."""
        for name, starts in self._starts.items():
            if len(starts) == len(self._runs[name]):
                shown = "" if name.rpartition(":")[2].startswith(_MANGLED) else name
                pairs = zip(starts, self._runs[name], strict=True)
                self.file.calls.update(Call(start, shown, ran) for start, ran in pairs)


def read_lcov(lines: Iterable[str]) -> Report:
    report = Report("lcov")
    record: _Record | None = None
    for number, line in enumerate(lines, 1):
        tag, _, value = line.strip().removeprefix("\ufeff").partition(":")
        if tag in ("SF", "end_of_record"):
            if record and tag == "SF":
                raise UnusableReportError(f"is cut short: the record before line {number} has no `end_of_record`.")
            if record:
                record.finish()
            record = _Record(report.file(value.strip())) if tag == "SF" else None
        elif record:
            try:
                record.read(tag, value)
            except ValueError:
                raise UnusableReportError(f"is damaged or cut short: line {number} is not a valid `{tag}`.") from None
    if record:
        raise UnusableReportError("is cut short: its last record has no `end_of_record`.")
    return report
